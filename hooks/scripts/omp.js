
// oh-my-pi runs PI_SHELL_PREFIX in its built-in shell before each command, once
// the command is approved. The prefix calls a function, since with "eval" in it
// oh-my-pi would stop shortening long output. The status of the command before
// stays in $?.
const body = `() { local status=$?; eval "$(${ {{COMMAND}} } env --format export)"; return $status; }`;

// The user's own "!" commands run in the user's shell, which has no such
// function. Only fish reports that in spite of the redirection.
const guard = process.env.SHELL?.endsWith("fish") ? "type -q agentid_stamp 2>/dev/null && " : "";
const prefix = `${guard}agentid_stamp 2>/dev/null && :; `;

export default function (omp) {
  omp.on("session_start", () => {
    const own = process.env.PI_SHELL_PREFIX ?? "";
    // A wrapper in this other variable would be dropped for the prefix.
    if (!own && process.env.CLAUDE_CODE_SHELL_PREFIX) return;
    process.env["BASH_FUNC_agentid_stamp%%"] = body;
    if (!own.includes(prefix.trim())) process.env.PI_SHELL_PREFIX = prefix + own;
  });
  omp.on("before_agent_start", (event, ctx) => {
    const { context } = ask({ event: "context", cwd: ctx.cwd });
    if (context) return { systemPrompt: [...event.systemPrompt, context] };
  });
}
