// Ties the two phones and the stepper to the server's stream of scenes.

import { dayOf, element, post, setup, translate, words } from "./common.js";
import { Phone } from "./phone.js";

const byId = (id) => document.getElementById(id);
const phones = { coach: new Phone("coach", openInvite), customer: new Phone("customer", openInvite) };
let events;

function openInvite(code) {
  phones.customer.act("send", { text: `/start ${code}` });
  bringForward("customer");
}

// A narrow screen shows one phone at a time.
function bringForward(role) {
  document.querySelector("main").dataset.showing = role;
  for (const each in phones) byId(`show-${each}`).ariaPressed = each === role;
}

function show(scene) {
  for (const role in phones) {
    phones[role].show(scene[role], scene.turn === role);
    byId(`show-${role}`).classList.toggle("has-turn", scene.turn === role);
  }
  const current = setup.steps.indexOf(scene.step);
  setup.steps.forEach((step, index) => {
    byId(`step-${step}`).classList.toggle("done", current < 0 || index < current);
    byId(`step-${step}`).ariaCurrent = index === current ? "step" : null;
  });
  byId("hint").textContent = words[`hint.${scene.hint}`];
  byId("phase").textContent = [scene.phase, scene.cycle].filter(Boolean).join(" · ");
  for (const name of ["phase", "cycle", "field"]) byId("phase").dataset[name] = scene[name] ?? "";
  byId("today").textContent = dayOf(scene.today);
  byId("offline").hidden = true;
  document.body.classList.add("ready");
}

function watch(customerId) {
  events?.close();
  events = new EventSource(`/events/${customerId}`);
  events.onmessage = ({ data }) => show(JSON.parse(data));
  events.onerror = () => (byId("offline").hidden = false);
}

function offerCustomers({ picker, name }) {
  picker.append(...setup.customers.map((customer) => new Option(customer.name, customer.id)));
  picker.onchange = () => watch(picker.value);
  picker.hidden = setup.customers.length < 2;
  name.hidden = !picker.hidden;
}

document.documentElement.lang = setup.language;
translate(document);
if (setup.customers.length > 1) byId("tagline").textContent = words.practice;
byId("steps").append(...setup.steps.map((step) =>
  element("li", { id: `step-${step}` }, element("span", {}, words[`step.${step}`]))));
byId("next-day").onclick = () => post("/next-day");
for (const role in phones) byId(`show-${role}`).onclick = () => bringForward(role);
offerCustomers(phones.customer.parts);
watch(setup.customers[0].id);
