/* For programs written against MPE. Tickwood provides its logging calls, and none of the others. */
#ifndef TICKWOOD_MPE_H
#define TICKWOOD_MPE_H

#include "mpe_log.h"

#endif
