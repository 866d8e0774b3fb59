// Plays the show in show.h with no computer, through the same limits as a host's frames.
//
// A track is a string of bits, the high one first, that tells how a value's slope changes: a count of
// frames in which it does not, plus one; a sign; a size; and so on. Counts and sizes are Elias gamma codes.
#pragma once

#include "outputs.h"

struct Track {
  Layout layout;
  const uint8_t *bits;
};

#include "show.h"

namespace player {

#ifndef SHOW_FORMAT

void begin() {}
void give_up() {}
void advance(uint8_t, uint8_t, bool) {}

#else

static_assert(SHOW_FORMAT == 1, "This show.h is for another version of the sketch. Export it again.");
static_assert(SHOW_OUTPUTS <= OUTPUT_COUNT, "The show uses more outputs than OUTPUT_PINS has.");

enum When : uint8_t { ONCE, LOOPED, TRIGGERED };
enum Stage : uint8_t { WAITING, WAKING, PLAYING, OVER };

const uint8_t TRACK_COUNT = sizeof SHOW_TRACKS / sizeof(Track);
const uint16_t START_MS = 3000;  // A host that reset the board by opening its port has spoken by then.
const uint16_t WAKE_MS = 250, SETTLE_MS = 50, DEBOUNCE_MS = 50;

struct Reader {
  const uint8_t *bits;
  uint8_t mask, output, kind;
  uint32_t until_change;
  int16_t value, slope;

  bool next_bit() {
    bool is_set = pgm_read_byte(bits) & mask;
    mask >>= 1;
    if (!mask) mask = 0x80, bits++;
    return is_set;
  }

  uint32_t next_number() {
    uint8_t digits = 0;
    while (!next_bit()) digits++;
    uint32_t number = 1;
    while (digits--) number = number << 1 | next_bit();
    return number;
  }

  void next_frame() {
    if (!--until_change) {
      bool is_down = next_bit();
      int16_t change = next_number();
      slope += is_down ? -change : change;
      until_change = next_number();
    }
    value += slope;
  }

  // A servo goes from the last frame to this one in a straight line, unless either is limp.
  uint16_t order(uint16_t phase) const {
    if (kind == DIMMER) return DIMMER << VALUE_BITS | value << (VALUE_BITS - 8);
    if (kind == SWITCH) return uint16_t(SWITCH) << VALUE_BITS | value;
    int16_t behind = value && value != slope ? int32_t(slope) * QUARTERS_A_US * (SLOT_HZ - phase) / SLOT_HZ : 0;
    return SERVO << VALUE_BITS | (value * QUARTERS_A_US - behind);
  }
};

Reader readers[TRACK_COUNT];
Stage stage;
uint32_t frame, since_ms, wait_ms = START_MS;
uint16_t phase;  // How far into the frame it is, out of SLOT_HZ.
uint8_t woken;

void begin() {
  if (SHOW_PLAYS == TRIGGERED) pinMode(TRIGGER_PIN, TRIGGER_LEVEL == LOW ? INPUT_PULLUP : INPUT);
}

// It does not play again before a reset.
void give_up() { stage = OVER; }

void wait(uint32_t ms) {
  since_ms = millis();
  wait_ms = ms;
}

bool is_triggered() {
  static uint32_t idle_ms;
  if (digitalRead(TRIGGER_PIN) != TRIGGER_LEVEL) idle_ms = millis();
  return millis() - idle_ms > DEBOUNCE_MS;
}

// One track a call. A servo whose place is not known may jump, so the next waits for it.
void wake_next() {
  Track track;
  memcpy_P(&track, &SHOW_TRACKS[woken], sizeof track);
  outputs::lay_out(track.layout);
  Reader &reader = readers[woken++];
  reader = {track.bits, 0x80, track.layout.output, outputs::all[track.layout.output].kind, 0, 0, 0};
  reader.until_change = reader.next_number();
  const outputs::Output &it = outputs::all[reader.output];
  wait(it.moves() && !it.position ? WAKE_MS : woken == TRACK_COUNT ? SETTLE_MS : 0);
  if (it.moves()) outputs::obey(reader.output, SERVO << VALUE_BITS | it.park);
}

void play(uint8_t slots_passed, uint8_t slot) {
  for (phase += slots_passed * SHOW_FPS; phase >= SLOT_HZ; phase -= SLOT_HZ) {
    if (frame++ == SHOW_FRAMES) {
      outputs::make_safe(false);
      stage = SHOW_PLAYS == ONCE ? OVER : WAITING;
      return wait(SHOW_PAUSE_S * 1000UL);
    }
    for (Reader &reader : readers) reader.next_frame();
  }
  for (const Reader &reader : readers)
    if (reader.output % SLOTS == slot) outputs::obey(reader.output, reader.order(phase));
}

void advance(uint8_t slots_passed, uint8_t slot, bool has_host) {
  bool is_called = SHOW_PLAYS != TRIGGERED || is_triggered();
  if (stage == PLAYING) return play(slots_passed, slot);
  if (stage == OVER || millis() - since_ms < wait_ms) return;
  if (stage == WAITING) {
    if (has_host || !is_called) return;
    outputs::mode = outputs::GATHERING;
    stage = WAKING;
    woken = 0;
  } else if (woken < TRACK_COUNT) {
    wake_next();
  } else if (outputs::is_still()) {
    outputs::mode = outputs::FOLLOWING;
    stage = PLAYING;
    frame = 0;
    phase = SLOT_HZ;
  }
}

#endif

}  // namespace player
