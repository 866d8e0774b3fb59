/** The modeller's WebSocket. One request is out at a time, and events meanwhile go in the next. */

import { decode } from "@msgpack/msgpack";
import { buildGroup, buildShape } from "../../../picture/canvasNodes";
import { NodeCache } from "../../../picture/nodeCache";
import type { ModellerEvent, ModellerRequest, ModellerView, Pane } from "../../../protocol";
import { modeller, setModeller } from "./modellerState";

const RETRY_MS = 500;

const nodes = new NodeCache(buildShape, buildGroup);
let socket: WebSocket | null = null;
let events: ModellerEvent[] = [];
let isStale = false;
let isAwaited = false;
let isProblemKept = false;

export function sendEvents(...added: ModellerEvent[]): void {
  for (const event of added) {
    const last = events.at(-1);
    if (event.type === "drag" && last?.type === "drag" && last.pane === event.pane) last.by.push(...event.by);
    else events.push(event);
  }
  refreshView();
}

export function refreshView(): void {
  isStale = true;
  setModeller({ isBusy: true });
  socket ??= connected();
  queueMicrotask(sendRequest);
}

function sendRequest(): void {
  if (!isStale || isAwaited || socket?.readyState !== WebSocket.OPEN) return;
  const { puppet, isEditingCover, mirror, with_children, sizes, choices } = modeller();
  const tool = isEditingCover ? "cover" : modeller().tool;
  const panes = Object.entries(sizes).flatMap(([key, size]) => {
    const name = key as Pane["name"];
    return size ? [{ name, ...size, ...choices[name] }] : [];
  });
  const request: ModellerRequest = { puppet, panes, tool, mirror, with_children, events };
  socket.send(JSON.stringify(request));
  isProblemKept = events.length === 0;
  [events, isStale, isAwaited] = [[], false, true];
}

function receive({ puppet, root, panes, picked, catalogue, reading, problem }: ModellerView): void {
  const built = nodes.apply(root);
  const layers = built.type === "group" ? built.children : [];
  isAwaited = false;
  if (puppet === modeller().puppet) {
    setModeller((now) => ({
      panes: panes.map((pane, index) => ({ ...pane, under: layers[2 * index], over: layers[2 * index + 1] })),
      picked: JSON.stringify(picked) === JSON.stringify(now.picked) ? now.picked : picked,
      catalogue: catalogue ?? now.catalogue,
      reading,
      problem: problem || (isProblemKept ? now.problem : ""),
    }));
  }
  setModeller({ isBusy: isStale });
  sendRequest();
}

function connected(): WebSocket {
  const opened = new WebSocket(`${location.origin.replace(/^http/, "ws")}/api/studio/modeller`);
  opened.binaryType = "arraybuffer";
  opened.onopen = sendRequest;
  opened.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => receive(decode(data) as ModellerView);
  opened.onclose = () => {
    nodes.clear();
    [events, isStale, isAwaited] = [[], true, false];
    setTimeout(() => {
      socket = connected();
    }, RETRY_MS);
  };
  return opened;
}
