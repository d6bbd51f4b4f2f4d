"""All that the stand-in Telegram saw of a run, a line for each call, to look into a finding."""

from collections.abc import Iterable, Iterator

from fakes.telegram.faults import Call


def transcript(log: Iterable[Call]) -> Iterator[str]:
    for call in log:
        trouble = call.error or (call.fault.name if call.fault else "")
        yield f"{call.at % 86400:8.1f} {call.method} {trouble} {_gist_of_call(call)}"


def _gist_of_call(call: Call) -> str:
    text = call.params.get("text", "")
    if call.method == "getUpdates":
        return "; ".join(map(_gist_of_update, call.result or ()))
    if call.method == "answerCallbackQuery":
        return f"tap {call.params['callback_query_id']} {text!r}"
    sent = call.result["message_id"] if isinstance(call.result, dict) and call.chat_id else ""
    rows = call.params.get("reply_markup", {}).get("inline_keyboard", [])
    buttons = "".join(f" [{button['text']}]" for row in rows for button in row)
    return f"{call.chat_id or ''} #{call.params.get('message_id', sent)} {text!r}{buttons}"


def _gist_of_update(update: dict) -> str:
    if tap := update.get("callback_query"):
        rows = tap["message"].get("reply_markup", {}).get("inline_keyboard", [])
        labels = (b["text"] for row in rows for b in row if b["callback_data"] == tap["data"])
        where = f"on #{tap['message']['message_id']} (tap {tap['id']})"
        return f"{tap['from']['id']} taps [{next(labels, 'old')}] {where}"
    message = update.get("message") or update.get("edited_message") or {}
    if "from" not in message:
        return " ".join(list(update)[1:])
    to = message.get("reply_to_message", {}).get("message_id")
    return f"{message['from']['id']} writes {message.get('text')!r}" + (f" to #{to}" if to else "")
