"""Finds a humanoid's bones in a tree of joints, by the names that the usual tools give them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from marotte.bodies.humanoid.bones import ARM, DIGITS, LEG, PARENTS, SIDES, lacking

# The surest word is first. "Shoulder", "hip" and "leg" each mean one bone or the next, as the others allow.
_WORDS = {
    "LowerArm": "lowerarm forearm elbow armlower lowarm loarm radius",
    "UpperArm": "upperarm uparm armupper shldr shldrbend humerus arm shoulder",
    "Shoulder": "clavicle collar collarbone shoulder",
    "Hand": "wrist hand",
    "LowerLeg": "lowerleg leglower lowleg shin calf knee tibia leg",
    "UpperLeg": "upperleg upleg legupper thigh thighbend femur leg hip",
    "Foot": "ankle foot",
    "Toes": "toes toe toebase ball",
    "Eye": "eye faceeye",
}
_DIGIT_WORDS = {
    "Thumb": "thumb",
    "Index": "index",
    "Middle": "middle mid",
    "Ring": "ring",
    "Little": "little pinky",
}
_KNOWN = {word for words in _WORDS.values() for word in words.split()}
_NOISE = frozenset(
    {"mixamorig", "mixamo", "def", "bip", "biped", "j", "b", "c", "f", "cc", "base", "joint", "jnt", "bone"}
    | {"bn", "armature", "skeleton", "character", "valve", "adj", "rig"}
)
_NO_BONE = frozenset({"ik", "fk", "pole", "target", "twist", "roll", "end", "nub", "top", "tip", "mch", "in"})
# MikuMikuDance's. A name comes before any that it begins with.
_JAPANESE = {
    "左": "left", "右": "right", "下半身": "lower body", "首": "neck", "頭": "head", "目": "eye",
    "肩": "shoulder", "腕": "arm", "ひじ": "elbow", "肘": "elbow", "手首": "wrist",
    "足首": "ankle", "足": "leg", "ひざ": "knee", "膝": "knee", "つま先": "toe",
    "親指": "thumb", "人指": "index", "人差指": "index", "中指": "middle", "薬指": "ring", "小指": "little",
}  # fmt: skip
_JAPANESE_WORD = re.compile("|".join(_JAPANESE) + r"|[\u3040-\u30ff\u4e00-\u9fff]")
_RUN_TOGETHER = re.compile(r"(mixamorig)?(left|right)?(.*?)(left|right)?")
_RIGIFY = {"spine": "hips", "spine.001": "spine", "spine.002": "chest", "spine.003": "upperChest"}
_RIGIFY |= {"spine.004": "neck", "spine.006": "head"}


def find_bones(names: Sequence[str], parents: Sequence[int], joints: Collection[int]) -> dict[str, int]:
    """Each bone's number, among `joints`. It may find only a head, or nothing."""
    by_name = {re.split("[:|]", names[number])[-1].casefold(): number for number in joints}
    exact = {bone: by_name[bone.casefold()] for bone in PARENTS if bone.casefold() in by_name}
    if not lacking(exact):
        return exact
    deforming = [number for number in joints if names[number].startswith("DEF-")]
    search = _Search(names, parents, deforming or joints)
    spine = {names[number].removeprefix("DEF-"): number for number in deforming or joints}
    if _RIGIFY.keys() <= spine.keys():
        search.found = {bone: spine[name] for name, bone in _RIGIFY.items()}
    for side in SIDES:
        search.limbs(side)
    if "head" not in search.found:
        search.trunk()
    return {bone: search.found[bone] for bone in PARENTS if bone in search.found}


def find_captured_bones(names: Sequence[str], parents: Sequence[int]) -> dict[str, int]:
    """As `find_bones`, but MMD's lower body is the hips, since that is what turns in motion capture."""
    bones = find_bones(names, parents, range(len(names)))
    lower = [number for number, name in enumerate(names) if "".join(_words_of(name)) == "lowerbody"]
    return bones | {"hips": lower[0]} if lower else bones


def _words_of(name: str) -> list[str]:
    """A joint's name as English words in lower case."""
    name = unicodedata.normalize("NFKC", re.split("[:|]", name)[-1][:200])
    if any(word in name for word in _JAPANESE):  # With any other Japanese in it, it is some other bone.
        name = _JAPANESE_WORD.sub(lambda word: f" {_JAPANESE.get(word[0], 'other')} ", name)
    cased = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    matches = filter(None, (_RUN_TOGETHER.fullmatch(word.lower()) for word in cased))
    words = [part for match in matches for part in match.groups() if part]
    if len(words) == 1 and words[0][0] in "lr" and words[0][1:] in _KNOWN:
        return [words[0][0], words[0][1:]]
    return words


class _Search:
    def __init__(self, names: Sequence[str], parents: Sequence[int], joints: Collection[int]) -> None:
        self.found: dict[str, int] = {}
        self._names, self._parents, self._joints = names, parents, set(joints)
        words = {n: _words_of(names[n]) for n in sorted(joints, key=lambda n: (len(self._ancestry(n)), n))}
        uses = Counter(word for own in words.values() for word in set(own))
        sides = {spelling: side for side in SIDES for spelling in (side, side[0])}
        noise = _NOISE | {word for word, count in uses.items() if count > 0.75 * len(words) > 9} - _KNOWN
        self._named: dict[tuple[str, str], list[int]] = defaultdict(list)  # Those nearest the root are first.
        for number, own in words.items():
            if _NO_BONE.isdisjoint(own):
                side = next((sides[word] for word in own if word in sides), "")
                self._named[side, "".join(w for w in own if w not in sides and w not in noise)].append(number)

    def limbs(self, side: str) -> None:
        for word, parts in (("arm", ARM[1:]), ("leg", LEG)):  # Some only number a limb's bones.
            if len(chain := self._named[side, word]) >= 3 and all(
                n in self._ancestry(chain[-1]) for n in chain
            ):
                self.found |= {side + part: number for part, number in zip(parts, chain, strict=False)}
        for part, words in _WORDS.items():
            numbers = [n for w in words.split() for n in self._named[side, w][:: -1 if w == "hip" else 1]]
            if part == "LowerLeg" and not self._any(
                side, words.split()[:-1] + _WORDS["UpperLeg"].split()[:-2]
            ):
                numbers = numbers[1:] or numbers
            if part in ("Hand", "Foot"):
                numbers.sort(key=lambda number: len(self._ancestry(number)))
            self._take(side + part, numbers)
        first = (
            0 if any(re.search(r"(?i)finger0", self._names[n]) for n in self._named[side, "finger"]) else 1
        )
        for place, (digit, words) in enumerate(_DIGIT_WORDS.items()):
            spellings = [each for w in words.split() for each in (w, f"hand{w}", f"{w}finger", f"finger{w}")]
            spellings += [f"{w}{part.lower()}" for w in words.split() for part in DIGITS["Index"]]
            numbered = re.compile(rf"(?i)finger{place + first}")
            chain = self._any(side, spellings) or [
                n for n in self._named[side, "finger"] if numbered.search(self._names[n])
            ]
            self.found |= {side + digit + part: n for part, n in zip(DIGITS[digit], chain, strict=False)}

    def trunk(self) -> None:
        necks = self._any("", ["lowerneck", "necklower", "neck"])
        self._take("head", self._named["", "head"] or necks[1:][-1:])
        self._take("jaw", self._any("", ["jaw", "lowerjaw", "jawroot"]))
        if (head := self.found.get("head")) is None:
            return
        self._take("neck", [n for n in self._ancestry(head)[::-1] if n in necks])
        named = self._any("", ["hips", "pelvis", "hip"])
        legs = [self.found.get(f"{side}UpperLeg", head) for side in SIDES]
        shared = [n for n in self._ancestry(head)[1:] if all(n in self._ancestry(leg) for leg in legs)]
        self._take(
            "hips", [n for n in shared if n in named] or [n for n in shared if n in self._joints] or named
        )
        line = self._ancestry(self.found.get("neck", head))[1:]
        if (hips := self.found.get("hips")) in line:
            back = [n for n in line[: line.index(hips)][::-1] if n in self._joints]
            for bone, numbers in (
                ("spine", back),
                ("chest", back[len(back) // 2 :]),
                ("upperChest", back[-1:]),
            ):
                self._take(bone, numbers[:1])

    def _any(self, side: str, words: Iterable[str]) -> list[int]:
        return [number for word in words for number in self._named[side, word]]

    def _take(self, bone: str, numbers: Iterable[int]) -> None:
        free = [number for number in numbers if number not in self.found.values()]
        if free and bone not in self.found:
            parent = self.found.get(PARENTS[bone])
            self.found[bone] = next((n for n in free if parent in self._ancestry(n)), free[0])

    def _ancestry(self, number: int) -> list[int]:
        """The joint, and then its ancestors."""
        line = [number]
        while self._parents[line[-1]] >= 0:
            line.append(self._parents[line[-1]])
        return line
