// SPDX-License-Identifier: GPL-2.0
/* The files of the sequencer. */
#include "files.h"

struct etmx_file etm4_sequencer_files[] = {
	ETMX_INDEX(seq_idx, ETMX_TRANSITION),
	ETMX_FIELD(seq_event, TRCSEQEVR, SEQEVR_FORWARD | SEQEVR_BACK, .flags = ETMX_INDEXED),
	ETMX_FIELD(seq_reset_event, TRCSEQRSTEVR, EVENT_MASK),
	ETMX_FIELD(seq_state, TRCSEQSTR, SEQSTR_STATE, .flags = ETMX_STRICT),
	{},
};
