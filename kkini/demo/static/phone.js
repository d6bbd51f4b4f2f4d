// One phone. Each part gets a stable id: coach-input, customer-log, customer-sample and so on.

import { dayOf, element, post, translate, words } from "./common.js";
import { drawMessage, summary } from "./message.js";

const TOAST_MILLISECONDS = 3500;

export class Phone {
  #drawn = new Map(); // the nodes in the log, by what they show
  #chat = null;
  #replyTo = null;
  #atEnd = true;
  #toastTimer;
  #lastAction = Promise.resolve();

  constructor(role, openInvite) {
    this.openInvite = openInvite;
    this.root = document.getElementById(role);
    this.root.append(document.getElementById("phone").content.cloneNode(true));
    translate(this.root);
    this.parts = {};
    for (const node of this.root.querySelectorAll("[data-part]")) {
      node.id = `${role}-${node.dataset.part}`;
      this.parts[node.dataset.part] = node;
    }
    this.parts.role.textContent = words[role];
    this.parts.log.dataset.empty = words[`empty.${role}`];
    this.parts.input.placeholder = words.message;
    this.#listen();
  }

  get id() {
    return this.#chat.id;
  }

  show(chat, hasTurn) {
    const before = this.#chat?.id === chat.id ? this.#chat : null;
    this.#chat = chat;
    if (!before) this.#reset();
    this.root.classList.toggle("has-turn", hasTurn);
    this.parts.name.textContent = chat.name === this.parts.role.textContent ? "" : chat.name;
    this.parts.sample.disabled = !chat.sample;
    this.parts["open-menu"].disabled = !Object.keys(chat.commands).length;
    this.#drawLog(chat.messages, Boolean(before));
    if (before && chat.toast.count > before.toast.count) this.#toast(chat.toast.text);
    const newest = chat.messages.at(-1);
    if (newest?.forcesReply && newest.id !== before?.messages.at(-1)?.id) this.replyTo(newest);
    this.keepAtEnd();
  }

  // One at a time, so that the bot gets them in the order in which they were made.
  async act(action, body) {
    const path = `/chats/${this.id}/${action}`;
    this.#atEnd ||= action !== "tap";
    this.#lastAction = this.#lastAction.then(() => post(path, body));
    const done = await this.#lastAction;
    if (!done) this.#toast(words.failed);
    return done;
  }

  replyTo(message) {
    this.#replyTo = message?.id;
    this.parts.replying.hidden = !message;
    if (!message) return;
    this.parts.quote.textContent = summary(message);
    this.parts.input.focus();
  }

  keepAtEnd() {
    if (this.#atEnd) this.parts.log.scrollTop = this.parts.log.scrollHeight;
  }

  #listen() {
    const { form, input, log, sample, photo } = this.parts;
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#send();
    };
    input.oninput = () => this.#type(input.value);
    input.onkeydown = (event) => {
      // While a Korean syllable is being composed, Enter only finishes it.
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.#send();
    };
    sample.onclick = () => {
      this.#type(this.#chat.sample);
      input.focus();
    };
    photo.onclick = () => this.act("photo");
    this.parts["cancel-reply"].onclick = () => this.replyTo(null);
    this.parts["open-menu"].onclick = () => this.#toggleMenu();
    log.onscroll = () => (this.#atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 80);
    new ResizeObserver(() => this.keepAtEnd()).observe(log);
  }

  #reset() {
    this.#drawn.clear();
    this.#atEnd = true;
    this.parts.menu.hidden = true;
    this.replyTo(null);
  }

  #type(text) {
    const { input } = this.parts;
    if (input.value !== text) input.value = text;
    input.style.height = "";
    if (text) input.style.height = `${input.scrollHeight}px`;
  }

  async #send() {
    const body = { text: this.parts.input.value.trim(), reply_to: this.#replyTo };
    if (!body.text) return;
    const quoted = this.#chat.messages.find(({ id }) => id === this.#replyTo);
    this.#type("");
    this.replyTo(null);
    if (await this.act("send", body)) return;
    this.#type(body.text);
    this.replyTo(quoted);
  }

  #toggleMenu() {
    const { menu } = this.parts;
    menu.hidden = !menu.hidden;
    menu.replaceChildren(...Object.entries(this.#chat.commands).map(([command, description]) => {
      const onclick = () => {
        menu.hidden = true;
        this.act("send", { text: `/${command}` });
      };
      return element("button", { onclick }, element("b", {}, `/${command}`), description);
    }));
  }

  #toast(text) {
    Object.assign(this.parts.toast, { textContent: text, hidden: false });
    clearTimeout(this.#toastTimer);
    this.#toastTimer = setTimeout(() => (this.parts.toast.hidden = true), TOAST_MILLISECONDS);
  }

  // Unchanged messages keep their nodes, and with them focus, selection and loaded pictures.
  #drawLog(messages, animated) {
    const drawn = new Map();
    for (const message of messages) {
      const day = dayOf(message.date);
      drawn.set(day, drawn.get(day) ?? this.#drawn.get(day) ?? element("h3", {}, day));
      const key = `${message.id}.${message.edits}`;
      drawn.set(key, this.#drawn.get(key) ?? this.#draw(message, animated));
    }
    const { log } = this.parts;
    const nodes = [...drawn.values()];
    for (const node of [...log.children]) if (!nodes.includes(node)) node.remove();
    nodes.forEach((node, index) => {
      if (log.children[index] !== node) log.insertBefore(node, log.children[index] ?? null);
    });
    this.#drawn = drawn;
  }

  #draw(message, animated) {
    const node = drawMessage(message, this);
    if (animated) node.classList.add(message.edits ? "just-edited" : "just-arrived");
    this.#atEnd ||= !message.edits;
    return node;
  }
}
