// SPDX-License-Identifier: GPL-2.0
/* Makes, feeds and destroys libopencsd's decode trees. */
#include <pthread.h>

#include "etm4/arch/regs.h"
#include "opencsd.h"

/* Its bytes come bare, so any valid ID will do. */
#define TRACE_ID 0x10

/* Its trees share lists and an error log, with no lock. A callback may signal its own tree. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

/* Any core that is not known to be older decodes as the newest, which knows the most branches. */
static ocsd_arch_version_t architecture_of(const struct trace_source *source)
{
	return source_is_armv7(source) ? ARCH_V7 : ARCH_AA64;
}

static ocsd_core_profile_t profile_of(const struct trace_source *source)
{
	static const ocsd_core_profile_t profiles[] = {
		[CORE_A64] = profile_CortexA,
		[CORE_A32] = profile_CortexA,
		[CORE_R] = profile_CortexR,
		[CORE_M] = profile_CortexM,
	};

	return profiles[core_of(source)];
}

union config {
	ocsd_etmv4_cfg etm4;
	ocsd_etmv3_cfg etm3;
	ocsd_ptm_cfg ptm;
};

static void configure_etm4(const struct trace_source *source, union config *config)
{
	config->etm4 = (ocsd_etmv4_cfg){
		.reg_idr0 = source_register(source, "TRCIDR0", 0),
		.reg_idr1 = source_register(source, "TRCIDR1", 0x4100f403),
		.reg_idr2 = source_register(source, "TRCIDR2", 0),
		.reg_idr8 = source_register(source, "TRCIDR8", 0),
		.reg_configr = source_register(source, "TRCCONFIGR", 0),
		.reg_traceidr = TRACE_ID,
		.arch_ver = architecture_of(source),
		.core_prof = profile_of(source),
	};
}

/* ETE is ETM version 5 to the same decoder. Under its own name, 1.3.3 will not show its packets. */
static void configure_ete(const struct trace_source *source, union config *config)
{
	configure_etm4(source, config);
	config->etm4.reg_idr1 = FIELD_PREP(IDR1_MAJOR, 5) |
				FIELD_PREP(IDR1_MINOR, ete_revision(source));
}

static void configure_etm3(const struct trace_source *source, union config *config)
{
	config->etm3 = (ocsd_etmv3_cfg){
		.reg_idr = source_register(source, "ETMIDR", 0),
		.reg_ctrl = source_register(source, "ETMCR", 0),
		.reg_ccer = source_register(source, "ETMCCER", 0),
		.reg_trc_id = TRACE_ID,
		.arch_ver = architecture_of(source),
		.core_prof = profile_of(source),
	};
}

static void configure_ptm(const struct trace_source *source, union config *config)
{
	config->ptm = (ocsd_ptm_cfg){
		.reg_idr = source_register(source, "ETMIDR", 0),
		.reg_ctrl = source_register(source, "ETMCR", 0),
		.reg_ccer = source_register(source, "ETMCCER", 0),
		.reg_trc_id = TRACE_ID,
		.arch_ver = architecture_of(source),
		.core_prof = profile_of(source),
	};
}

static const struct {
	const char *decoder;
	ocsd_trace_protocol_t packets;
	void (*configure)(const struct trace_source *source, union config *config);
} families[NR_PROTOCOLS] = {
	[PROTOCOL_ETM4] = { OCSD_BUILTIN_DCD_ETMV4I, OCSD_PROTOCOL_ETMV4I, configure_etm4 },
	[PROTOCOL_ETE] = { OCSD_BUILTIN_DCD_ETMV4I, OCSD_PROTOCOL_ETMV4I, configure_ete },
	[PROTOCOL_ETM3] = { OCSD_BUILTIN_DCD_ETMV3, OCSD_PROTOCOL_ETMV3, configure_etm3 },
	[PROTOCOL_PTM] = { OCSD_BUILTIN_DCD_PTM, OCSD_PROTOCOL_PTM, configure_ptm },
};

int tree_create(struct tree *tree, const struct trace_source *source, int flags,
		ocsd_err_t (*attach)(void *data), void *data)
{
	ocsd_err_t error = OCSD_ERR_MEM;
	union config config;
	char reason[256];

	families[source->protocol].configure(source, &config);
	*tree = (struct tree){ .packets = families[source->protocol].packets };
	pthread_mutex_lock(&lock);
	tree->handle = ocsd_create_dcd_tree(OCSD_TRC_SRC_SINGLE, 0);
	if (tree->handle)
		error = ocsd_dt_create_decoder(tree->handle, families[source->protocol].decoder, flags, &config, &tree->channel) ?:
				attach(data);
	pthread_mutex_unlock(&lock);
	if (!error)
		return 0;

	tree_destroy(tree);
	ocsd_err_str(error, reason, sizeof(reason));
	return fail("libopencsd cannot decode %s: %s", source_title(source), reason);
}

void tree_destroy(struct tree *tree)
{
	pthread_mutex_lock(&lock);
	if (tree->handle)
		ocsd_destroy_dcd_tree(tree->handle);
	pthread_mutex_unlock(&lock);
	tree->handle = NULL;
}

void tree_signal(struct tree *tree, ocsd_datapath_op_t operation)
{
	pthread_mutex_lock(&lock);
	ocsd_dt_process_data(tree->handle, operation, 0, 0, NULL, NULL);
	pthread_mutex_unlock(&lock);
}

bool tree_feed(struct tree *tree, const struct piece *piece, size_t *done)
{
	ocsd_datapath_resp_t response;
	u32 taken = 0;

	tree->offset = piece->offset;
	pthread_mutex_lock(&lock);
	response = ocsd_dt_process_data(tree->handle, OCSD_OP_DATA, piece->offset + *done,
					piece->size - *done, piece->data + *done, &taken);
	pthread_mutex_unlock(&lock);
	*done += taken ?: 1;
	if (OCSD_DATA_RESP_IS_FATAL(response))
		tree_signal(tree, OCSD_OP_RESET);
	return !OCSD_DATA_RESP_IS_FATAL(response);
}

u64 tree_offset_of(const struct tree *tree, ocsd_trc_index_t index)
{
	return tree->offset + (int)((u32)index - (u32)tree->offset);
}
