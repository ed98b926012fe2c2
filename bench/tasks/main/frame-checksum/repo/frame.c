#include "frame.h"

size_t frame_seal(uint8_t *frame, size_t length) {
  uint16_t crc = CRC_INIT;
  for (size_t at = 0; at < length; at++) {
    crc ^= frame[at] << 8;
    for (int bit = 0; bit < 8; bit++) crc = crc & 0x8000 ? (crc << 1) ^ CRC_POLY : crc << 1;
  }
  frame[length] = crc >> 8;
  frame[length + 1] = crc & 0xFF;
  return length + 2;
}
