export interface Snippet {
  language: string;
  /** Where the code goes, and how to run it. */
  label: string;
  code: string;
}

/** Whole programs that upload a small file, given the key in STOWAGE_API_KEY. */
export function uploadSnippets(publicUrl: string, projectId: string): Snippet[] {
  const base = `${publicUrl}/api/v1`;
  return [
    { language: 'curl', label: 'Paste into a terminal', code: curl(base, projectId) },
    {
      language: 'Node.js',
      label: 'Save as upload.mjs, then run: node upload.mjs',
      code: node(base, projectId),
    },
    {
      language: 'Python',
      label: 'Save as upload.py, then run: python3 upload.py',
      code: python(base, projectId),
    },
  ];
}

function curl(base: string, projectId: string): string {
  return `echo 'Hello, Stowage' | curl '${base}/uploads/direct' \\
  -H "Authorization: Bearer $STOWAGE_API_KEY" \\
  -F projectId=${projectId} \\
  -F 'file=@-;filename=hello.txt'`;
}

function node(base: string, projectId: string): string {
  return `async function stowage(path, body) {
  const response = await fetch('${base}' + path, {
    method: 'POST',
    headers: {
      Authorization: 'Bearer ' + process.env.STOWAGE_API_KEY,
      'Content-Type': 'application/json',
    },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const file = new Blob(['Hello, Stowage'], { type: 'text/plain' });

// 1. Your server asks for a signed URL.
const { uploadId, uploadUrl } = await stowage('/uploads/session', {
  projectId: '${projectId}',
  filename: 'hello.txt',
  contentType: file.type,
  size: file.size,
});

// 2. The bytes go there without a key, so a browser can send them.
const sent = await fetch(uploadUrl, { method: 'PUT', body: file });
if (!sent.ok) throw new Error(await sent.text());

// 3. Your server completes the upload, and Stowage checks the file.
console.log(await stowage('/uploads/complete', { uploadId }));`;
}

function python(base: string, projectId: string): string {
  return `import json, os
from urllib.request import Request, urlopen

def stowage(path, body):
    headers = {
        "Authorization": "Bearer " + os.environ["STOWAGE_API_KEY"],
        "Content-Type": "application/json",
    }
    request = Request("${base}" + path, json.dumps(body).encode(), headers)
    return json.load(urlopen(request))

data = b"Hello, Stowage"

# 1. Your server asks for a signed URL.
session = stowage("/uploads/session", {
    "projectId": "${projectId}",
    "filename": "hello.txt",
    "contentType": "text/plain",
    "size": len(data),
})

# 2. The bytes go there without a key, so a browser can send them.
urlopen(Request(session["uploadUrl"], data, {"Content-Type": "text/plain"}, method="PUT"))

# 3. Your server completes the upload, and Stowage checks the file.
print(stowage("/uploads/complete", {"uploadId": session["uploadId"]}))`;
}
