/* A timer's interrupt counts ticks while the ATmega328P sleeps, and the messages stay in flash.
 *
 *   mdcc --target=avr -Os -idirafter /usr/lib/avr/include examples/avr_timer.c -o timer.elf
 *   simavr -m atmega328p -f 16000000 timer.elf
 */
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <stdint.h>

static const __flash char names[][6] = {"one", "two", "three"};
static volatile uint8_t ticks;

ISR(TIMER0_OVF_vect) {
    ticks++;
}

static void send(char character) {
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = character;
}

static void send_line(const __flash char *text) {
    while (*text)
        send(*text++);
    send('\n');
}

int main(void) {
    UCSR0B = _BV(TXEN0);
    TCCR0B = _BV(CS01) | _BV(CS00); /* an overflow every 16,384 cycles */
    TIMSK0 = _BV(TOIE0);
    sleep_enable();
    sei();
    for (uint8_t seen = 0; seen < 3; seen++) {
        while (ticks == seen)
            sleep_cpu();
        send_line(names[seen]);
    }
    return 0;
}
