export async function checkReply(
  _baseUrl: string,
  _method: string,
  _path: string,
  _status: number,
  _body: unknown,
) {}
