/* The duty in percent for a disk temperature in degrees Celsius. */
int fan_duty(int celsius) {
  return celsius > 60 ? 100 : 0;
}
