#ifndef FRAME_H
#define FRAME_H
#include <stddef.h>
#include <stdint.h>

#define CRC_INIT 0xFFFF
#define CRC_POLY 0x1021

/* Appends two checksum bytes, and returns the new length. */
size_t frame_seal(uint8_t *frame, size_t length);
#endif
