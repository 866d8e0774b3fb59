// Marotte's onboard computer, for an Uno, a Nano or a Mega 2560. It needs no library.
// Your pins and limits are in settings.h. Marotte's docs/guides/onboard.md has the wiring.

#include <avr/sleep.h>
#include <avr/wdt.h>

#include "settings.h"

#include "host.h"
#include "inputs.h"
#include "line.h"
#include "motors.h"
#include "outputs.h"
#include "player.h"
#include "pulses.h"

void setup() {
  MCUSR = 0;
  wdt_enable(WDTO_250MS);  // If this sketch ever hangs, the reset turns every output off.
  outputs::begin();
  motors::begin();
  inputs::begin();
  player::begin();
  pulses::begin();
  line::begin();
}

void loop() {
  static uint8_t slots_seen;
  host::attend();
  uint8_t slots_passed = pulses::slots_begun - slots_seen;
  if (!slots_passed) {
    sleep_mode();  // Until the next interrupt.
    return;
  }
  slots_seen += slots_passed;
  wdt_reset();
  uint8_t slot = pulses::next_slot;
  player::advance(slots_passed, slot, host::is_met);
  for (uint8_t output = slot; output < OUTPUT_COUNT; output += SLOTS) outputs::step(output);
  outputs::drive_motors(slots_passed);
  inputs::scan();
  outputs::store_polarities();
}
