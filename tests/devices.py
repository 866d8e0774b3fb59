"""Boards as their makers' manuals describe them, at the far end of a pty that can be unplugged."""

import os
import select
import struct
import threading
import time
import tty
from collections import defaultdict


class Device:
    """`path` stays the same when it is plugged in again."""

    def __init__(self, path):
        self.path, self.heard, self.is_deaf = path, bytearray(), False
        self.history = defaultdict(list)  # By port: times and values.
        self._thread = None

    def __enter__(self):
        self.plug_in()
        return self

    def __exit__(self, *_):
        self.unplug()

    def plug_in(self):
        self._master, self._slave = os.openpty()
        tty.setraw(self._slave)
        self.path.symlink_to(os.ttyname(self._slave))
        self._unread, self._unplugged = bytearray(), threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def unplug(self):
        if self._thread:
            self._unplugged.set()
            self._thread.join()
            self.path.unlink()
            os.close(self._master)
            os.close(self._slave)
        self._thread = None

    def say(self, data):
        os.write(self._master, bytes(data))

    def note(self, port, value):
        self.history[port].append((time.monotonic(), value))

    def values(self, port):
        return [value for _, value in self.history[port]]

    def last(self, port):
        return self.history[port][-1][1] if self.history[port] else None

    def _serve(self):
        while select.select([self._master], [], [], 0.02)[0] or not self._unplugged.is_set():
            if select.select([self._master], [], [], 0)[0]:
                self.heard += (data := os.read(self._master, 4096))
                self._unread += b"" if self.is_deaf else data
                while self._unread and (used := self.take(bytes(self._unread))):
                    del self._unread[:used]
            if self._unplugged.is_set():
                return


class Maestro(Device):
    """Values are in µs, and 0 is no pulse."""

    def __init__(self, path, channels=12, ends=(400, 2600)):
        super().__init__(path)
        self.channels, self.ends, self.errors, self.errors_ever = channels, ends, 0, 0
        self.targets = defaultdict(int)

    def fail(self, bit):
        self.errors |= 1 << bit
        self.errors_ever += 1
        self.targets.clear()

    def take(self, data):
        if data[0] == 0xAA:
            if len(data) < 3:
                return 0
            return 2 + self.take(bytes([data[2] | 0x80]) + data[3:])
        size = {0x84: 4, 0x8A: 5, 0x90: 2, 0xA1: 1}[data[0]]
        if len(data) < size:
            return 0
        if data[0] == 0xA1:
            errors, self.errors = self.errors, 0
            self.say(struct.pack("<H", errors))
        elif data[0] == 0x8A:
            self.note("pwm", (data[1] | data[2] << 7) / (data[3] | data[4] << 7))
        elif data[1] >= self.channels or max(data[1:size]) > 0x7F:
            self.fail(4)
        elif data[0] == 0x90:
            self.say(struct.pack("<H", self.targets[data[1]]))
        else:
            target = data[2] | data[3] << 7
            self.targets[data[1]] = target and min(max(target, self.ends[0] * 4), self.ends[1] * 4)
            self.note(data[1], self.targets[data[1]] / 4)
        return size


class Firmata(Device):
    """An Uno. A servo's values are in µs, and 0 is no pulse.

    As in the sketch, the count of servos never falls, and one that is detached may be left high.
    """

    def __init__(self, path):
        super().__init__(path)
        self.modes, self.states = defaultdict(lambda: 1), defaultdict(int)
        self.high, self._servo_count = set(), 0

    @property
    def servos(self):
        return {pin for pin, mode in list(self.modes.items()) if mode == 4}

    def restart(self):
        self.modes.clear()
        self.say(b"\xf9\x02\x05\xf0\x79\x02\x05S\x00F\x00\xf7")

    def take(self, data):
        if data[0] == 0xF0:
            if size := data.find(0xF7) + 1:
                self._sysex(*data[1 : size - 1])
            return size
        size = 1 if data[0] in (0xF9, 0xFF) else 2 if data[0] & 0xF0 == 0xC0 else 3
        if len(data) < size:
            return 0
        if data[0] == 0xF9:
            self.say(b"\xf9\x02\x05")
        elif data[0] == 0xFF:
            for pin in self.servos:
                self._set_mode(pin, 1)
            self._servo_count = 0
        elif size == 2:
            self.say([0xE0 | data[0] & 15, 0x7F, 0x03])
        elif data[0] == 0xF4:
            self._set_mode(*data[1:3])
        else:
            self._write(*(data[1:3] if data[0] == 0xF5 else (data[0] - 0xE0, data[1] | data[2] << 7)))
        return size

    def _sysex(self, command, pin=0, *data):
        if command == 0x6B:
            digital, pwm = b"\x00\x01\x01\x01\x04\x0e", b"\x03\x08"
            pins = [b"" if n < 2 else digital + pwm * (n in (3, 5, 6, 9, 10, 11)) for n in range(20)]
            self.say(b"\xf0\x6c" + b"\x7f".join(pins) + b"\x7f\xf7")
        elif command == 0x6D:
            self.say([0xF0, 0x6E, pin, self.modes[pin], self.states[pin] & 0x7F, self.states[pin] >> 7, 0xF7])
        elif command == 0x70:
            if self._servo_count < 12:
                self.modes[pin] = 4
                self._servo_count = max(self._servo_count, len(self.servos))
        else:
            self._write(pin, data[0] | data[1] << 7)

    def _set_mode(self, pin, mode):
        was, self.modes[pin] = self.modes[pin], mode
        if was == 4 or mode == 11:
            self.high.add(pin)
        self.note(pin, int(was != 4 and pin in self.high))

    def _write(self, pin, value):
        if self.modes[pin] == 1 and value > 1:  # A position, for a pin that has no servo.
            return
        (self.high.add if value == 1 else self.high.discard)(pin)
        self.states[pin] = value
        self.note(pin, 2400 if self.modes[pin] == 4 and value < 544 else value)


class BusServos(Device):
    """A servo with torque is at its goal at once. Its history has only where it was driven to."""

    def __init__(self, path, positions):
        super().__init__(path)
        self.tables, self.faults, self.echoes = {}, defaultdict(int), False
        for id, position in positions.items():
            self.add(id, position)

    def add(self, id, position):
        self.tables[id] = bytearray(256)
        self.push(id, position)

    def push(self, id, position):
        self.tables[id][self.PRESENT : self.PRESENT + self.SIZE] = position.to_bytes(self.SIZE, "little")

    def is_stiff(self, id):
        return bool(self.tables[id][self.TORQUE])

    def obey(self, id, instruction, address, size, data):
        if instruction == 0x02 and id in self.tables:
            self.say(self.reply(id, self.faults[id], self.tables[id][address : address + size]))
        for at in range(0, len(data) if instruction == 0x83 else 0, size + 1):
            if table := self.tables.get(data[at]):
                table[address : address + size] = data[at + 1 : at + 1 + size]
                if table[self.TORQUE]:
                    self.note(data[at], int.from_bytes(table[self.GOAL : self.GOAL + self.SIZE], "little"))
                    self.push(data[at], self.last(data[at]))


class Dynamixels(BusServos):
    """With the maker's own CRC."""

    TORQUE, GOAL, PRESENT, SIZE = 64, 116, 132, 4

    def crc(self, data):
        from dynamixel_sdk import PacketHandler

        return struct.pack("<H", PacketHandler(2.0).updateCRC(0, data, len(data)))

    def reply(self, id, error, data):
        packet = b"\xff\xff\xfd\x00" + struct.pack("<BHBB", id, len(data) + 4, 0x55, error) + data
        return packet + self.crc(packet)

    def take(self, data):
        size = 7 + int.from_bytes(data[5:7], "little")
        if len(data) < max(size, 12):
            return 0
        assert data[size - 2 : size] == self.crc(data[: size - 2])
        self.say(data[:size] * self.echoes)
        self.obey(data[4], *struct.unpack_from("<BHH", data, 7), data[12 : size - 2])
        return size


class Feetechs(BusServos):
    TORQUE, GOAL, PRESENT, SIZE = 40, 42, 56, 2

    def reply(self, id, error, data):
        body = bytes([id, len(data) + 2, error]) + data
        return b"\xff\xff" + body + bytes([255 - sum(body) % 256])

    def take(self, data):
        if len(data) < 4 or len(data) < (size := 4 + data[3]):
            return 0
        assert sum(data[2:size]) % 256 == 255
        self.say(data[:size] * self.echoes)
        self.obey(data[2], *data[4:7], data[7 : size - 1])
        return size
