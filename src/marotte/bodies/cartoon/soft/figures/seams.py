"""Where a limb may lie against the body or another limb: lines that run in from the outline's notches."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from marotte.motion.channel import Floats, Indices, Mask

Seam = tuple[Indices, Indices]  # Its rows and its columns, from the outline inwards.

_SWERVES = np.arange(-2, 3)  # Columns from one row to the next.
_LEAST_LINE = 0.55  # A seam gains where the line is clearer than this, and loses elsewhere.
_NOTCH = 0.64  # The share of paint round a point of the outline, above which it is in a notch.
# In heights of the figure.
_SHORTEST, _LONGEST, _WIDEST_ARM, _WIDEST_LEGS = 0.04, 0.42, 0.19, 0.26
_LONGEST_BREAK = 0.03  # What it may lose, where its line is broken.
_TRIED = 2  # Of those that run one way, on one side.


class Seams:
    """`mask` is the figure, in one piece, with any holes. `lines` is a Sketch's."""

    def __init__(self, mask: Mask, lines: Floats) -> None:
        self._filled = filled = ndimage.binary_fill_holes(mask)
        self._depths = depths = ndimage.distance_transform_edt(np.pad(filled, 1))[1:-1, 1:-1]
        rows, columns = np.nonzero(filled)
        self._top, self._bottom, self._middle_x = rows.min(), rows.max(), columns.mean()
        self._height = self._bottom - self._top + 1
        # The figure's own outline is no seam.
        inked = np.array(
            [lines[np.ceil(depths) == n].sum() / max((np.ceil(depths) == n).sum(), 1) for n in range(1, 10)]
        )
        is_inside = (np.arange(9) > inked[:4].argmax()) & (inked < 0.6 * inked[:4].max())
        self._outline_px = is_inside.argmax() + 0.5
        gains = np.where(depths > self._outline_px, lines - _LEAST_LINE, -0.2)
        self._gains = np.where(mask, gains, np.where(filled, 1 - _LEAST_LINE + 0.2, -np.inf))
        self._is_hole, self._is_line = filled & ~mask, lines > _LEAST_LINE
        around = ndimage.gaussian_filter(filled.astype(float), 0.015 * self._height + 1, mode="constant")
        around *= filled & (depths < 1.5)
        self._notches = np.argwhere((around > _NOTCH) & (around == ndimage.maximum_filter(around, 7)))

    def beside_arm(self, side: float) -> Iterator[Seam]:
        """The likeliest on the side of +x or -x: those of a hanging arm, and then those of a raised one."""
        for way, zone in ((-1, (0.3, 0.88)), (1, (0, 0.55))):
            traced = [
                self._traced(row, column, way)
                for row, column in self._notches
                if zone[0] < (row - self._top) / self._height < zone[1]
                and side * (column - self._middle_x) > 0
            ]
            for _, seam in sorted(traced, key=lambda each: -each[0])[:_TRIED]:
                width, aside = np.median(self._depths[seam]), side * (seam[1].mean() - self._middle_x)
                is_long = len(seam[0]) >= max(_SHORTEST * self._height, 0.6 * width)
                if (
                    is_long
                    and self._outline_px + 2 < width < _WIDEST_ARM * self._height
                    and aside > 0.3 * width
                ):
                    yield seam

    def between_legs(self) -> Iterator[Seam]:
        """Along a line up from between the feet, or else up the middle of a column that has feet."""
        low = self._filled[self._bottom - int(0.1 * self._height) : self._bottom + 1]
        feet = np.flatnonzero(low.any(axis=0))
        middle = int(np.median(np.nonzero(low)[1]))
        notches = [
            (row, column)
            for row, column in self._notches
            if row > self._top + 0.62 * self._height
            and abs(column - middle) < 0.2 * len(feet)
            and not self._filled[row + 3 : row + 5, column].any()
        ]
        soles = [(np.flatnonzero(self._filled[:, middle]).max(), middle)]
        gain, (rows, columns) = max(
            (self._traced(y, x, -1) for y, x in notches + soles), key=lambda each: each[0]
        )
        depths = self._depths[rows, columns]
        is_trunk = (rows < self._top + 0.42 * self._height) | (depths > 0.5 * _WIDEST_LEGS * self._height)
        # Or it is deeper in than the two legs are wide.
        is_trunk |= depths > 0.55 * self._filled[rows[: len(rows) // 3 + 1]].sum(axis=1).max() + 2
        if gain > max(0.015 * self._height, 0.15 * len(rows)) and (count := int((~is_trunk).cumprod().sum())):
            yield rows[:count], columns[:count]
        if column := self._column(middle, feet, has_notch=bool(notches)):
            yield column

    def _column(self, x: int, feet: Indices, *, has_notch: bool) -> Seam | None:
        """The middle of what rises from the feet with an even width. `feet` are their columns."""
        ankle, middles, widths = self._bottom - int(0.1 * self._height), list[int](), list[int]()
        for y in range(ankle, int(self._top + 0.42 * self._height), -1):
            runs = ndimage.label(row := self._filled[y])[0]
            run = np.flatnonzero((runs == runs[x]) & row)
            if not len(run) or (widths and not 0.5 < len(run) / np.median(widths) < 1.4 + 2 / len(run)):
                break
            is_crossed = self._is_line[y, run].mean() > 0.85 and np.mean(self._is_line[y + 4, run]) < 0.7
            if is_crossed and len(widths) > 0.1 * self._height:  # By a hem, or the bottom of the trunk.
                break
            middles.append(x := int(run.mean()))
            widths.append(len(run))
        if not widths or not 5 <= (width := np.median(widths)) <= _WIDEST_LEGS * self._height:
            return None
        has_two_feet = min(middles[0] - feet[0], feet[-1] - middles[0]) > 0.7 * width + 1
        if len(widths) < 0.5 * width or not (has_notch or has_two_feet):
            return None
        columns = np.array([middles[0]] * (self._bottom - ankle) + middles)
        return self._bottom - np.arange(len(columns)), columns

    def _traced(self, row: int, column: int, way: int) -> tuple[float, Seam]:
        """The best seam from a point, up (-1) or down (1), and what it gains."""
        rows = row + way * np.arange(int(_LONGEST * self._height))
        rows = rows[(rows >= 0) & (rows < len(self._gains))]
        totals, swerves = np.full((len(rows), self._gains.shape[1] + 4), -np.inf), []
        totals[0, column + 2] = best = 0.0
        windows = np.lib.stride_tricks.sliding_window_view(totals, 5, axis=1)
        for step in range(1, len(rows)):
            before = windows[step - 1] - 0.06 * _SWERVES**2
            swerves.append(_SWERVES[before.argmax(axis=1)])
            reached = before.max(axis=1) + self._gains[rows[step]]
            if not (is_alive := reached > best - _LONGEST_BREAK * self._height).any():
                break
            totals[step, 2:-2][is_alive], best = reached[is_alive], max(best, reached.max())
        last, x = np.unravel_index(totals.argmax(), totals.shape)
        back = [int(x) - 2]
        for step in range(int(last), 0, -1):
            back.append(back[-1] + swerves[step - 1][back[-1]])
        rows, columns = rows[: last + 1], np.array(back[::-1])
        count = self._hinged(self._depths[rows, columns], self._is_hole[rows, columns])
        return float(totals[count - 1, columns[count - 1] + 2]), (rows[:count], columns[:count])

    def _hinged(self, depths: Floats, is_hole: Mask) -> int:
        """How much of a seam may be cut, and leave the limb joined by as much as its own width."""
        deepest = np.maximum.accumulate(depths)
        count = max(int(((depths > 0.5 * deepest) | (deepest < 4)).cumprod().sum()), 1)
        if is_hole[:count].any():  # The hole parts the rest.
            return int(np.flatnonzero(is_hole[:count])[-1]) + 1
        return int(np.flatnonzero(depths[:count] >= 0.85 * np.median(depths[:count]))[-1]) + 1


def slit(mask: Mask, seam: Seam) -> Mask:
    """The mask, cut open along a seam."""
    cut = np.zeros_like(mask)
    cut[seam] = True
    return np.asarray(
        mask & ~ndimage.binary_dilation(cut, np.ones((3, 3) if np.ptp(seam[1]) > 3 else (3, 2)))
    )
