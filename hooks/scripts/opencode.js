export const AgentID = async ({ directory }) => {
  const models = new Map(); // by session, since a subagent has its own
  return {
    // Not chat.params, which also fires for the small model that writes titles.
    "chat.message": async (input, output) => {
      models.set(input.sessionID, (output.message?.model ?? input.model)?.modelID);
    },
    "shell.env": async (input, output) => {
      const request = { event: "env", cwd: input.cwd, model: models.get(input.sessionID) };
      for (const [name, value] of Object.entries(ask(request, { ...process.env, ...output.env }))) {
        output.env[name] = value ?? undefined;
      }
    },
    "experimental.chat.system.transform": async (_input, output) => {
      const { context } = ask({ event: "context", cwd: directory });
      if (context) output.system.push([output.system.pop(), context].filter(Boolean).join("\n\n"));
    },
  };
};
