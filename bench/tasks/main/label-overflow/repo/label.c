#include <string.h>

/* Writes the name line of a label. FIXME: use snprintf. */
void format_name(char out[64], const char *name) {
  strcpy(out, name);
}
