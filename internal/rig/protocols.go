package rig

import (
	"fmt"
	"io"
	"strings"
)

// event writes a server-sent event whose type is repeated in its JSON.
func event(w io.Writer, kind, format string, args ...any) {
	fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, fmt.Sprintf(format, args...))
}

func streamMessages(w io.Writer, r reply) {
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"done"}`, "end_turn"
	if r.tool != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, r.id, r.tool)
		delta, stop = `{"type":"input_json_delta","partial_json":`+quote(r.args)+`}`, "tool_use"
	}
	event(w, "message_start", `,"message":{"id":"msg_%s","type":"message","role":"assistant","model":%q,"content":[],`+
		`"usage":{"input_tokens":1,"output_tokens":1}}`, r.id, r.model)
	event(w, "content_block_start", `,"index":0,"content_block":%s`, block)
	event(w, "content_block_delta", `,"index":0,"delta":%s`, delta)
	event(w, "content_block_stop", `,"index":0`)
	event(w, "message_delta", `,"delta":{"stop_reason":%q},"usage":{"output_tokens":1}`, stop)
	event(w, "message_stop", "")
}

func streamResponses(w io.Writer, r reply) {
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"done"}]}`
	if r.tool != "" {
		name := `"name":` + quote(r.tool)
		if namespace, tool, ok := strings.Cut(r.tool, "."); ok {
			name = `"namespace":` + quote(namespace) + `,"name":` + quote(tool)
		}
		item = fmt.Sprintf(`{"type":"function_call","call_id":%q,%s,"arguments":%s}`, r.id, name, quote(r.args))
	}
	event(w, "response.created", `,"response":{"id":"resp_%s"}`, r.id)
	event(w, "response.output_item.done", `,"item":%s`, item)
	event(w, "response.completed", `,"response":{"id":"resp_%s"}`, r.id)
}

// chatMessage returns a reply as a message of chat completions, and why it ends.
func chatMessage(r reply) (message, stop string) {
	if r.tool == "" {
		return `{"role":"assistant","content":"done"}`, "stop"
	}
	const call = `{"role":"assistant","tool_calls":[{"index":0,"id":%q,"type":"function","function":{"name":%q,"arguments":%s}}]}`
	return fmt.Sprintf(call, r.id, r.tool, quote(r.args)), "tool_calls"
}

const chatUsage = `,"usage":{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2}`

func streamChat(w io.Writer, r reply) {
	message, stop := chatMessage(r)
	const chunk = `data: {"id":"chat_%s","object":"chat.completion.chunk","created":1,"model":%q,"choices":[{"index":0,%s}]%s}` + "\n\n"
	fmt.Fprintf(w, chunk, r.id, r.model, `"delta":`+message+`,"finish_reason":null`, "")
	fmt.Fprintf(w, chunk, r.id, r.model, `"delta":{},"finish_reason":"`+stop+`"`, chatUsage)
	fmt.Fprint(w, "data: [DONE]\n\n")
}

// wholeChat answers a request for chat completions that did not ask for a stream.
func wholeChat(w io.Writer, r reply) {
	message, stop := chatMessage(r)
	fmt.Fprintf(w, `{"id":"chat_%s","object":"chat.completion","created":1,"model":%q,"choices":[{"index":0,"message":%s,"finish_reason":%q}]%s}`,
		r.id, r.model, message, stop, chatUsage)
}

func streamGemini(w io.Writer, r reply) {
	part := `{"text":"done"}`
	if r.tool != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, r.tool, r.args)
	}
	fmt.Fprintf(w, `data: {"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}]}`+"\n\n", part)
}
