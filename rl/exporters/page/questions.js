// Questions from the page to its worker, which thinks and may hold the rules, so that the page never freezes.

import { byId } from "../../web/static/elements.js";

/** Starts the worker, and gives ask(name, question, then). `fail` is called with the text of whatever goes wrong. */
export function startWorker(fail) {
  const script = new Blob([byId("worker").text], { type: "text/javascript" });
  const worker = new Worker(URL.createObjectURL(script));
  const waiting = []; // the worker answers in order
  worker.onmessage = ({ data: { answer, error } }) => {
    const then = waiting.shift();
    if (error === undefined) then(answer);
    else fail(error);
  };
  worker.onerror = ({ message }) => fail(`The network cannot think here: ${message ?? "no worker may be started"}.`);
  return (name, question, then) => {
    waiting.push(then);
    worker.postMessage({ name, question });
  };
}
