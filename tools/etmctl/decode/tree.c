// SPDX-License-Identifier: GPL-2.0
#include "arch/regs.h"
#include "opencsd.h"

/* Its bytes come bare, so any valid ID will do. */
#define TRACE_ID 0x10

/* Any core that is not known to be older decodes as the newest, which knows the most branches. */
static ocsd_arch_profile_t architecture_of(const struct trace_source *source)
{
	static const ocsd_core_profile_t profiles[] = { [CORE_A64] = profile_CortexA,
							[CORE_A32] = profile_CortexA,
							[CORE_R] = profile_CortexR,
							[CORE_M] = profile_CortexM };
	bool is_v7 = source->protocol >= PROTOCOL_ETM3 || starts_with(source->core_type, "ARMv7");

	return (ocsd_arch_profile_t){ is_v7 ? ARCH_V7 : ARCH_AA64, profiles[core_of(source)] };
}

/* ETE is ETM version 5 to the same decoder. Under its own name, 1.3.3 will not show its packets. */
static u32 idr1_of(const struct trace_source *source)
{
	if (source->protocol != PROTOCOL_ETE)
		return source_register(source, "TRCIDR1", 0x4100f403);
	return FIELD_PREP(IDR1_MAJOR, 5) | FIELD_PREP(IDR1_MINOR, ete_revision(source));
}

static ocsd_err_t create_decoder(struct tree *tree, const struct trace_source *source, int flags)
{
	static const char *const names[] = {
		[PROTOCOL_ETM4] = OCSD_BUILTIN_DCD_ETMV4I,
		[PROTOCOL_ETE] = OCSD_BUILTIN_DCD_ETMV4I,
		[PROTOCOL_ETM3] = OCSD_BUILTIN_DCD_ETMV3,
		[PROTOCOL_PTM] = OCSD_BUILTIN_DCD_PTM,
	};
	ocsd_arch_profile_t core = architecture_of(source);
	const ocsd_etmv4_cfg etm4 = {
		.reg_idr0 = source_register(source, "TRCIDR0", 0),
		.reg_idr1 = idr1_of(source),
		.reg_idr2 = source_register(source, "TRCIDR2", 0),
		.reg_idr8 = source_register(source, "TRCIDR8", 0),
		.reg_configr = source_register(source, "TRCCONFIGR", 0),
		.reg_traceidr = TRACE_ID,
		.arch_ver = core.arch,
		.core_prof = core.profile,
	};
	const ocsd_etmv3_cfg etm3 = {
		source_register(source, "ETMIDR", 0),
		source_register(source, "ETMCR", 0),
		source_register(source, "ETMCCER", 0),
		etm4.reg_traceidr,
		core.arch,
		core.profile,
	};
	const ocsd_ptm_cfg ptm = {
		etm3.reg_idr,	 etm3.reg_ctrl, etm3.reg_ccer,
		etm3.reg_trc_id, core.arch,	core.profile,
	};
	const void *configs[] = { [PROTOCOL_ETM4] = &etm4,
				  [PROTOCOL_ETE] = &etm4,
				  [PROTOCOL_ETM3] = &etm3,
				  [PROTOCOL_PTM] = &ptm };

	return ocsd_dt_create_decoder(tree->handle, names[source->protocol], flags,
				      configs[source->protocol], &tree->channel);
}

int tree_create(struct tree *tree, const struct trace_source *source, int flags)
{
	*tree = (struct tree){ ocsd_create_dcd_tree(OCSD_TRC_SRC_SINGLE, 0) };
	return tree_check(tree, source,
			  tree->handle ? create_decoder(tree, source, flags) : OCSD_ERR_MEM);
}

int tree_check(struct tree *tree, const struct trace_source *source, ocsd_err_t error)
{
	char reason[256];

	if (!error)
		return 0;
	tree_destroy(tree);
	ocsd_err_str(error, reason, sizeof(reason));
	return fail("libopencsd cannot decode %s: %s", source_title(source), reason);
}

void tree_destroy(struct tree *tree)
{
	if (tree->handle)
		ocsd_destroy_dcd_tree(tree->handle);
	tree->handle = NULL;
}

void tree_signal(struct tree *tree, ocsd_datapath_op_t operation)
{
	ocsd_dt_process_data(tree->handle, operation, 0, 0, NULL, NULL);
}

bool tree_feed(struct tree *tree, const struct piece *piece, size_t *done)
{
	ocsd_datapath_resp_t response;
	u32 taken = 0;

	tree->offset = piece->offset;
	response = ocsd_dt_process_data(tree->handle, OCSD_OP_DATA, piece->offset + *done,
					piece->size - *done, piece->data + *done, &taken);
	*done += taken ?: 1;
	if (OCSD_DATA_RESP_IS_FATAL(response))
		tree_signal(tree, OCSD_OP_RESET);
	return !OCSD_DATA_RESP_IS_FATAL(response);
}

u64 tree_offset_of(const struct tree *tree, ocsd_trc_index_t index)
{
	return tree->offset + (int)((u32)index - (u32)tree->offset);
}
