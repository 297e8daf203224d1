/**
 * The fenced blocks of a Markdown page. A comment on the line before one marks it:
 *
 *   <!-- not run: why -->   it is left out
 *   <!-- file: name -->     it is saved under that name instead of being run
 *   <!-- install -->        it installs the SDK, which every scratch project does with it
 *   <!-- keep a copy -->    it installs the SDK another way, which test/package/sdk.test.ts tries
 */
export function codeBlocks(markdown: string) {
  const fence = /^(?:<!-- ([a-z ]+?)(?:: (.*?))? -->\n+)?```(\w*).*\n([\s\S]*?)^```$/gm;
  return [...markdown.matchAll(fence)].map((match) => {
    const [, mark, argument, language, code] = match;
    return { mark, argument, language, code, line: markdown.slice(0, match.index).split('\n').length };
  });
}
