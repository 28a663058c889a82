/* What each kind of evidence adds to a pair's log odds. */
#ifndef SG_LEARN_EFFECTS_H
#define SG_LEARN_EFFECTS_H

#include "learn/predictor.h"

/* Every feature belongs to one of these. */
typedef enum sg_evidence {
    SG_EVIDENCE_TWO_STEPS,
    SG_EVIDENCE_THREE_STEPS,
    SG_EVIDENCE_REVERSE_LINK,
    SG_EVIDENCE_PROXIMITY,
    SG_EVIDENCE_TYPES,
    SG_EVIDENCE_SOURCE_LINKS,
    SG_EVIDENCE_SOURCE_ACTIVITY,
    SG_EVIDENCE_TARGET_LINKS,
    SG_EVIDENCE_TARGET_ACTIVITY,
    SG_EVIDENCE_KINDS
} sg_evidence;

typedef struct sg_effects {
    double of[SG_EVIDENCE_KINDS]; /* from the baseline's log odds to the whole's */
    /* Chances: */
    double whole;
    double baseline;
    double without_paths; /* with all evidence but that of two and three steps */
} sg_effects;

sg_effects sg_effects_of(const sg_predictor *predictor, const sg_features *features);

#endif
