/** The links' latest reports. Positions go to listeners without passing through React's state. */

import { useEffectEvent, useLayoutEffect } from "react";
import { create } from "zustand";
import type { MachineReport, Machines, PortReport } from "../protocol";

const useReports = create<Pick<Machines, "reports">>(() => ({ reports: {} }));

export const receiveMachines = ({ reports }: Pick<Machines, "reports">) => useReports.setState({ reports });

export const reportOf = (to: string): MachineReport | undefined => useReports.getState().reports[to];

export const portIn = (report: MachineReport | undefined, number: number): PortReport | undefined =>
  report?.ports.find((port) => port.number === number);

/** For one slow part of a report, such as its state. It renders only when that changes. */
export function useReported<Part>(to: string, pick: (report: MachineReport | undefined) => Part): Part {
  return useReports(({ reports }) => pick(reports[to]));
}

/** Calls `paint` for each report, and again after each render. */
export function useEachReport(to: string, paint: (report: MachineReport | undefined) => void): void {
  const listener = useEffectEvent(() => paint(reportOf(to)));
  useLayoutEffect(() => useReports.subscribe(() => listener()), []);
  useLayoutEffect(() => listener());
}
