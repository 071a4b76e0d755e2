/**
 * Calls one of the round's tools from a script agent, and returns the answer or throws the refusal.
 * @param {string} name
 */
export async function call(name, input = {}) {
  const response = await fetch(process.env.YARDMASTER_MCP_URL ?? '', {
    method: 'POST',
    headers: {
      authorization: `Bearer ${process.env.YARDMASTER_MCP_TOKEN}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name, arguments: input },
    }),
  });
  /** @type {unknown} */
  const body = await response.json();
  const { result } = /** @type {{ result: { isError?: true, content: [{ text: string }] } }} */ (
    body
  );
  if (result.isError) throw new Error(result.content[0].text);
  return result.content[0].text;
}
