import { create } from "zustand";

const SHOWN_MS = 7000;
const MOST_AT_ONCE = 4;

/** The panel that shows a notice, so that it appears beside its cause. */
export type NoticePlace =
  "stage" | "sheet" | "cast" | "graph" | "inspector" | "timeline" | "moves" | "scripts" | "ports" | "board";
export type Notice = { place: NoticePlace; text: string; isError: boolean; subject: string };

export const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

function keepOnly(isKept: (notice: Notice) => boolean): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter(isKept) }));
}

export const dismiss = (notice: Notice) => keepOnly((other) => other !== notice);

/** Clears a panel's errors. The stage's are kept, since they come from anywhere. */
export function clearErrors(place: NoticePlace): void {
  if (place !== "stage") keepOnly((notice) => notice.place !== place || !notice.isError);
}

/** Removes the errors that quote one of the show's problems, once that is mended. */
export const forgetProblem = (problem: string) => keepOnly(({ text }) => !text.includes(problem));

/** Shows a notice. An error stays until it is dismissed, or the next try in its panel succeeds or fails. */
export function notify(place: NoticePlace, text: string, isError = false, subject = ""): Notice {
  const notice = { place, text, isError, subject };
  if (subject) keepOnly((other) => other.subject !== subject);
  if (isError) clearErrors(place);
  useNotices.setState(({ notices }) => ({
    notices: [...notices.filter((other) => other.text !== text), notice].slice(-MOST_AT_ONCE),
  }));
  if (!isError) setTimeout(() => dismiss(notice), SHOWN_MS);
  return notice;
}
