// Draws one message. `phone` is told of every tap.

import { element, icon, setup, timeOf, words } from "./common.js";

const TAGS = {
  bold: "b", italic: "i", underline: "u", strikethrough: "s", code: "code", pre: "code", blockquote: "q",
};
// Telegram's apps find these in any text.
const TAPPABLE = /(?:https:\/\/)?t\.me\/\w+\?start=[\w-]+|(?<![^\s(])\/[a-z]\w*/g;

export const summary = (message) => message.text || words[`kind.${message.kind}`];

export function drawMessage(message, phone) {
  const stamp = `${message.edits ? words.edited : ""} ${timeOf(message.date)}`;
  const bare = message.kind === "photo" && !message.text;
  const bubble = element("div", { className: bare ? "bubble bare" : "bubble" },
    message.quote && element("blockquote", {}, summary(message.quote)),
    message.kind !== "text" && attachment(message, phone),
    element("p", {}, ...richText(message, phone), element("time", {}, stamp)),
    element("button",
      { className: "reply", ariaLabel: words.reply, onclick: () => phone.replyTo(message) }, icon("reply")));
  const rows = message.keyboard.map((row) =>
    element("div", { className: "keys" }, ...row.map((button) => key(button, message, phone))));
  const className = `message ${message.fromBot ? "from-bot" : "from-person"}`;
  const article = element("article", { className }, bubble, ...rows);
  article.dataset.id = message.id;
  return article;
}

function key({ text, callback_data: data, url, copy_text: copy }, message, phone) {
  const onclick = () => {
    if (data) phone.act("tap", { message: message.id, data });
    else if (copy) navigator.clipboard.writeText(copy.text);
    else follow(url, phone);
  };
  return element("button", { onclick, disabled: !data && !copy && !startCode(url) }, text);
}

function attachment(message, phone) {
  const href = `/chats/${phone.id}/files/${message.id}`;
  const label = words[`kind.${message.kind}`];
  if (message.kind === "photo") {
    const image = element("img", { loading: "lazy", src: href, alt: label, onload: () => phone.keepAtEnd() });
    return element("a", { href, target: "_blank" }, image);
  }
  return element("a", { href, className: "file" }, icon("file"), message.kind === "document" ? message.fileName : label);
}

const startCode = (link) => link?.split(setup.botLink)[1];

function follow(target, phone) {
  if (startCode(target)) phone.openInvite(startCode(target));
  else phone.act("send", { text: target });
}

// Entity offsets count UTF-16 units, as JavaScript's strings do.
function richText({ text, entities }, phone) {
  const links = [...text.matchAll(TAPPABLE)]
    .filter(([target]) => target.startsWith("/") || startCode(target))
    .map((match) => ({ offset: match.index, length: match[0].length, target: match[0] }));
  const spans = [...entities.filter((entity) => entity.type in TAGS), ...links];
  const edges = spans.flatMap(({ offset, length }) => [offset, offset + length]);
  const cuts = [...new Set([0, ...edges, text.length])].sort((a, b) => a - b);
  return cuts.slice(0, -1).map((start, index) =>
    spans
      .filter(({ offset, length }) => offset <= start && start < offset + length)
      .reduce((inner, span) => wrap(inner, span, phone), text.slice(start, cuts[index + 1])));
}

function wrap(inner, { type, target }, phone) {
  if (!target) return element(TAGS[type], {}, inner);
  const onclick = (event) => {
    event.preventDefault();
    follow(target, phone);
  };
  return element("a", { href: "#", className: startCode(target) ? "invite" : "command", onclick }, inner);
}
