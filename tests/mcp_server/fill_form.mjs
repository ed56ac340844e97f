// Fills in and submits the customer form through the TypeScript SDK. The arguments are the server's command.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "form filler", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
await client.listTools(); // from now on, the client checks results against their schemas

async function call(name, fields) {
  const result = await client.callTool({ name, arguments: fields }, undefined, { timeout: 300_000 });
  if (result.isError) throw new Error(result.content[0].text);
  return result;
}

const window = "Customer form";
const sentence = 'type "Ada" into Name, then type "ada@example.com" into Email, then tick Subscribe';
const filled = await call("act", { sentence, window });
await call("screenshot", { window, max_size: 400 });
const [x, y] = (await call("locate", { description: "the Save button" })).structuredContent.point;
await call("perform", { action: { type: "click", point: { x, y } } });
const fields = await call("list_elements", { role: "field", window });
console.log(JSON.stringify({ checked: filled.structuredContent.checked, ...fields.structuredContent }));
await client.close();
