// Unos on one serial line, simulated by simavr, with potentiometers and a motor wired to them.
//
// Usage: uno_bench SKETCH.elf...
// It reads orders, a line each, and writes what happens as "KIND MICROSECONDS BOARD WHICH VALUE".
// The line carries bytes no faster than 115,200 baud would.
#define _GNU_SOURCE
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include <avr_adc.h>
#include <avr_extint.h>
#include <avr_ioport.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>

enum { HZ = 16000000, CYCLES_A_US = 16, PINS = 20, INPUTS = 96, MOST_BOARDS = 4, QUEUE_BYTES = 1 << 20 };
enum { HOST_BYTE_CYCLES = 1389, UNO_BYTE_CYCLES = 1360 };  // An Uno's 115,200 baud is 117,647.
enum { STEP_CYCLES = HZ / 1000 };
enum { FORWARD_PIN = 3, BACKWARD_PIN = 11, FIRST_SELECT_PIN = 7 };

typedef struct Board Board;
typedef struct {
  Board *board;
  int number, level, duty;
} Pin;
struct Board {
  avr_t *avr;
  avr_uart_t *uart;
  int number, selects, millivolts[INPUTS];
  size_t heard;
  Pin pins[PINS];
};

static Board boards[MOST_BOARDS];
static int board_count, pty = -1;
static unsigned char queue[QUEUE_BYTES];
static size_t queued;
static avr_cycle_count_t now;
static FILE *events;

// A geared motor on board 0, with inertia, friction and a steady load. Its place is from 0 to 1.
static struct {
  int input;
  double place, speed, strength;
} motor = {-1};

static void tell(const char *kind, const Board *board, int which, double value) {
  fprintf(events, "%s %.3f %d %d %g\n", kind, board->avr->cycle / (double)CYCLES_A_US, board->number, which, value);
}

static avr_irq_t *pin_irq(Board *board, int pin) {
  char port = pin < 8 ? 'D' : pin < 14 ? 'B' : 'C';
  return avr_io_getirq(board->avr, AVR_IOCTL_IOPORT_GETIRQ(port), pin < 8 ? pin : pin < 14 ? pin - 8 : pin - 14);
}

// From the timers' registers, since simavr does not make every kind of PWM. -1 if the pin has none.
static int pwm_of(const Board *board, int pin) {
  const uint8_t *data = board->avr->data;
  if (pin == 3 && data[0xB0] & 0x20) return data[0xB4];
  if (pin == 11 && data[0xB0] & 0x80) return data[0xB3];
  if (pin == 5 && data[0x44] & 0x20) return data[0x48];
  if (pin == 6 && data[0x44] & 0x80) return data[0x47];
  return -1;
}

static int driven_level(const Board *board, int pin) {
  int port = pin < 8 ? 0x2B : pin < 14 ? 0x25 : 0x28, bit = pin < 8 ? pin : pin < 14 ? pin - 8 : pin - 14;
  return (board->avr->data[port] & board->avr->data[port - 1]) >> bit & 1;
}

static int is_select(const Board *board, int pin) {
  return pin >= FIRST_SELECT_PIN && pin < FIRST_SELECT_PIN + board->selects;
}

static void on_pin(avr_irq_t *irq, uint32_t value, void *parameter) {
  Pin *pin = parameter;
  int level = value & 1;
  if (level == pin->level || pwm_of(pin->board, pin->number) >= 0) return;
  pin->level = level;
  if (!is_select(pin->board, pin->number)) tell("edge", pin->board, pin->number, level);
}

static void on_byte(avr_irq_t *irq, uint32_t value, void *parameter) {
  unsigned char byte = value;
  tell("said", parameter, 0, byte);
  if (pty >= 0 && write(pty, &byte, 1) < 0) return;  // Nobody is reading.
}

static void on_conversion(avr_irq_t *irq, uint32_t value, void *parameter) {
  Board *board = parameter;
  union {
    avr_adc_mux_t mux;
    uint32_t value;
  } asked = {.value = value};
  int input = asked.mux.src << board->selects;
  for (int bit = 0; bit < board->selects; bit++) input |= driven_level(board, FIRST_SELECT_PIN + bit) << bit;
  int millivolts = board == boards && input == motor.input ? motor.place * 5000 : board->millivolts[input];
  avr_raise_irq(avr_io_getirq(board->avr, AVR_IOCTL_ADC_GETIRQ, asked.mux.src), millivolts);
}

static avr_cycle_count_t carry_byte(avr_t *avr, avr_cycle_count_t when, void *parameter) {
  Board *board = parameter;
  if (board->heard == queued) return 0;
  unsigned char byte = queue[board->heard++ % QUEUE_BYTES];
  board->uart->cycles_per_byte = UNO_BYTE_CYCLES;  // simavr counts a parity bit that is not there.
  avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT), byte);
  if (board == boards) tell("heard", board, 0, byte);
  return when + HOST_BYTE_CYCLES;
}

static avr_cycle_count_t wake(avr_t *avr, avr_cycle_count_t when, void *parameter) { return 0; }
static void sleep_not(avr_t *avr, avr_cycle_count_t cycles) {}

static void turn_motor(void) {
  double drive = (boards->pins[FORWARD_PIN].duty - boards->pins[BACKWARD_PIN].duty) / 255.0;
  double push = drive * motor.strength - 0.04, friction = 0.08;
  if (fabs(push) < friction && fabs(motor.speed) < 0.01) motor.speed = 0;
  else motor.speed += (1.5 * (push - copysign(friction, motor.speed ? motor.speed : push)) - motor.speed) / 40;
  motor.place = fmin(1, fmax(0, motor.place + motor.speed / 1000));
  if (now / STEP_CYCLES % 10 == 0) tell("shaft", boards, 0, motor.place);
}

static void run_a_millisecond(void) {
  now += STEP_CYCLES;
  for (Board *board = boards; board < boards + board_count; board++) {
    avr_t *avr = board->avr;
    if (board->heard < queued && !avr_cycle_timer_status(avr, carry_byte, board))
      avr_cycle_timer_register(avr, HOST_BYTE_CYCLES, carry_byte, board);
    if (avr->cycle < now) avr_cycle_timer_register(avr, now - avr->cycle, wake, NULL);
    while (avr->cycle < now)
      if (avr_run(avr) >= cpu_Done) exit(fprintf(stderr, "The sketch crashed.\n"));
    for (Pin *pin = board->pins; pin < board->pins + PINS; pin++) {
      if (pin->number != 3 && pin->number != 5 && pin->number != 6 && pin->number != 11) continue;
      int pwm = pwm_of(board, pin->number), duty = pwm >= 0 ? pwm : 255 * driven_level(board, pin->number);
      if (duty != pin->duty) tell("duty", board, pin->number, pin->duty = duty);
    }
  }
  if (motor.input >= 0) turn_motor();
}

static void add_board(const char *path) {
  Board *board = &boards[board_count];
  elf_firmware_t firmware = {0};
  if (elf_read_firmware(path, &firmware)) exit(1);
  avr_t *avr = board->avr = avr_make_mcu_by_name("atmega328p");
  board->number = board_count++;
  avr_init(avr);
  avr_load_firmware(avr, &firmware);
  avr->frequency = HZ;
  avr->vcc = avr->avcc = avr->aref = 5000;
  avr->sleep = sleep_not;
  for (int pin = 0; pin < 2; pin++) avr_extint_set_strict_lvl_trig(avr, pin, 0);  // Or it polls every cycle.
  for (int at = 0x100; at <= avr->ramend; at++) avr->data[at] = rand();  // As after power comes on.
  for (avr_io_t *io = avr->io_port; io; io = io->next)
    if (!strcmp(io->kind, "uart")) board->uart = (avr_uart_t *)io;
  board->uart->flags = 0;
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), on_byte, board);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_OUT_TRIGGER), on_conversion, board);
  for (int pin = 2; pin < PINS; pin++) {
    board->pins[pin] = (Pin){board, pin};
    avr_irq_register_notify(pin_irq(board, pin), on_pin, &board->pins[pin]);
  }
}

// The reset pin, which leaves the memory as it was.
static void reset(Board *board) {
  static uint8_t memory[0x800];
  avr_cycle_count_t cycle = board->avr->cycle;
  memcpy(memory, board->avr->data + 0x100, sizeof memory);
  avr_reset(board->avr);
  memcpy(board->avr->data + 0x100, memory, sizeof memory);
  board->avr->cycle = cycle;
  board->uart->flags = 0;
}

static void open_pty(const char *path) {
  struct termios modes;
  pty = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
  if (pty < 0 || grantpt(pty) || unlockpt(pty) || symlink(ptsname(pty), path)) exit(1);
  int far_end = open(path, O_RDWR | O_NOCTTY);  // Kept open, so that hosts can come and go.
  tcgetattr(far_end, &modes);
  cfmakeraw(&modes);
  modes.c_cflag |= HUPCL;  // As a USB serial port starts.
  tcsetattr(far_end, TCSANOW, &modes);
}

// No faster than real time, and with no rush to catch up, which would make the host seem slow.
static void run_until_ordered(void) {
  struct pollfd orders = {0, POLLIN};
  struct timespec before, after;
  unsigned char bytes[4096];
  while (!poll(&orders, 1, 0)) {
    clock_gettime(CLOCK_MONOTONIC, &before);
    ssize_t count = read(pty, bytes, sizeof bytes);
    for (ssize_t at = 0; at < count; at++) queue[queued++ % QUEUE_BYTES] = bytes[at];
    for (int ms = 0; ms < 4; ms++) run_a_millisecond();
    clock_gettime(CLOCK_MONOTONIC, &after);
    long left_us = 3900 - (after.tv_sec - before.tv_sec) * 1000000 - (after.tv_nsec - before.tv_nsec) / 1000;
    if (left_us > 0) usleep(left_us);
  }
}

static void obey(const char *order) {
  int board, which, value, used;
  char path[4096];
  unsigned char byte;
  if (!strncmp(order, "send ", 5)) {
    for (order += 5; sscanf(order, "%2hhx%n", &byte, &used) == 1; order += used) queue[queued++ % QUEUE_BYTES] = byte;
  } else if (sscanf(order, "run %d", &value) == 1) {
    while (value--) run_a_millisecond();
  } else if (sscanf(order, "millivolts %d %d %d", &board, &which, &value) == 3) {
    boards[board].millivolts[which] = value;
  } else if (sscanf(order, "multiplexers %d %d", &board, &value) == 2) {
    boards[board].selects = value;
  } else if (sscanf(order, "pull %d %d", &which, &value) == 2) {
    int bit = which - 14;  // On port C.
    avr_ioport_external_t pulled = {.name = 'C', .mask = 1 << bit, .value = value << bit};
    avr_ioctl(boards->avr, AVR_IOCTL_IOPORT_SET_EXTERNAL('C'), &pulled);
    avr_raise_irq(pin_irq(boards, which), value);
  } else if (sscanf(order, "level %d", &which) == 1) {
    tell("level", boards, which, driven_level(boards, which));
  } else if (sscanf(order, "reset %d", &board) == 1) {
    reset(&boards[board]);
  } else if (sscanf(order, "pty %4095[^\n]", path) == 1) {
    open_pty(path);
  } else if (sscanf(order, "motor %d %lf %lf", &motor.input, &motor.place, &motor.strength) == 3) {
    motor.speed = 0;
  } else if (strcmp(order, "look\n")) {
    exit(fprintf(stderr, "No such order: %s", order));
  }
}

int main(int count, char **paths) {
  events = fdopen(dup(1), "w");
  static char unasked[1 << 26];  // So that a reader who is busy never holds up a board on a pty.
  setvbuf(events, unasked, _IOFBF, sizeof unasked);
  if (!freopen("/dev/null", "w", stdout)) return 1;  // simavr chatters there.
  for (int at = 1; at < count && at <= MOST_BOARDS; at++) add_board(paths[at]);
  char *order = NULL;
  size_t size = 0;
  while (getline(&order, &size, stdin) > 0) {
    obey(order);
    fprintf(events, "done %llu 0 0 0\n", (unsigned long long)now / CYCLES_A_US);
    fflush(events);
    if (pty >= 0) run_until_ordered();
  }
  return 0;
}
