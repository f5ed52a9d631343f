/* simavr_run.c: runs an ELF file on simavr's ATmega328P, as if it were a process.
 *
 * USART0 is standard output, and the count of cycles goes to standard error. The program ends when
 * it sleeps or jumps to itself with interrupts off, and r24 is then its status. */
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { STATUS_REGISTER = 24, RAM_START = 0x100, FAILED = 125 };
/* The stack pointer is written a byte at a time, and is briefly too low in between. */
enum { STEPS_TO_SET_STACK = 4 };
static const avr_cycle_count_t cycle_limit = 300000000;

static void fail(const char *reason) {
    fprintf(stderr, "error: %s\n", reason);
    exit(FAILED);
}

static void print_byte(avr_irq_t *irq, uint32_t byte, void *output) {
    (void)irq;
    fputc((int)byte, output);
}

static void connect_output(avr_t *chip, FILE *output) {
    uint32_t flags = 0; /* neither echo lines nor pause the host while the program polls */
    avr_ioctl(chip, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
    avr_irq_register_notify(avr_io_getirq(chip, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT),
                            print_byte, output);
}

static void run(avr_t *chip, unsigned end_of_data) {
    for (unsigned steps_too_low = 0; chip->cycle < cycle_limit;) {
        avr_flashaddr_t before = chip->pc;
        int state = avr_run(chip);
        if (state == cpu_Done || (chip->pc == before && !chip->sreg[S_I]))
            return;
        if (state == cpu_Crashed || chip->pc == 0)
            fail("the program crashed");
        unsigned stack = chip->data[R_SPL] | chip->data[R_SPH] << 8;
        steps_too_low = stack + 1 < end_of_data ? steps_too_low + 1 : 0;
        bool has_wrapped = stack > chip->ramend;
        if (has_wrapped || steps_too_low > STEPS_TO_SET_STACK)
            fail("the stack does not fit");
    }
    fail("the program takes too long");
}

int main(int argc, char **argv) {
    /* The library chats on standard output. */
    FILE *output = stdout;
    stdout = fopen("/dev/null", "w");
    elf_firmware_t firmware = {.frequency = 16000000};
    if (argc != 2 || elf_read_firmware(argv[1], &firmware) != 0)
        fail("usage: simavr_run ELF-FILE");
    avr_t *chip = avr_make_mcu_by_name("atmega328p");
    avr_init(chip);
    avr_load_firmware(chip, &firmware);
    connect_output(chip, output);
    run(chip, RAM_START + firmware.datasize + firmware.bsssize);
    fprintf(stderr, "cycles %llu\n", (unsigned long long)chip->cycle);
    return chip->data[STATUS_REGISTER];
}
