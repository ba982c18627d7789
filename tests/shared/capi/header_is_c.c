/* Compiled as C99, to keep the public headers so. */
#include <hantei/hantei.h>

double gap_measured_in_c(void);

double gap_measured_in_c(void) {
    const hantei_capsule segment = {{0, 0, 0}, {2, 0, 0}, 0};
    const hantei_capsule point = {{1, 1, 0}, {1, 1, 0}, 0};
    hantei_contact contact;
    return hantei_capsule_to_capsule(&segment, &point, &contact) == HANTEI_OK ? contact.distance : -1;
}
