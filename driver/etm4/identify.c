// SPDX-License-Identifier: GPL-2.0
/* What a unit is, what it has, and what is known to be wrong with it. */
#include <linux/property.h>

#include <asm/cpufeature.h>
#include <asm/cputype.h>
#include <asm/virt.h>

#include "../hw.h"

#define PIDR_PART	    GENMASK(19, 0)
#define PID_HISILICON_HIP08 0xb6d01
#define WRONG_CCITMIN	    256
#define TRUE_CCITMIN	    4

/* Up to these revisions, TRCIDR3.CCITMIN reads too high (Cortex-A76 erratum 1490853, and its kin). */
static const u32 last_with_wrong_ccitmin[] = {
	MIDR_CORTEX_A76 | MIDR_CPU_VAR_REV(4, 0),  MIDR_NEOVERSE_N1 | MIDR_CPU_VAR_REV(4, 0),
	MIDR_CORTEX_A77 | MIDR_CPU_VAR_REV(1, 0),  MIDR_CORTEX_X1 | MIDR_CPU_VAR_REV(0, 0),
	MIDR_NEOVERSE_V1 | MIDR_CPU_VAR_REV(0, 0),
};

static void correct_minimum_threshold(u32 *idr3)
{
	u32 midr = read_cpuid_id();
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(last_with_wrong_ccitmin); i++) {
		u32 last = last_with_wrong_ccitmin[i];

		if (!((midr ^ last) & MIDR_CPU_MODEL_MASK) && midr <= last &&
		    FIELD_GET(IDR3_CCITMIN, *idr3) == WRONG_CCITMIN)
			*idr3 = etmx_replace(IDR3_CCITMIN, *idr3, TRUE_CCITMIN);
	}
}

static bool is_hip08(struct etmx_unit *unit)
{
	u32 pid = 0;
	unsigned int n;

	for (n = 0; unit->access.io_mem && n < 3; n++)
		pid |= (etmx_read(unit, ETMX_PIDR(n)) & 0xff) << 8 * n;
	return FIELD_GET(PIDR_PART, pid) == PID_HISILICON_HIP08;
}

/* The CPU's own register: the kernel's system-wide copy hides these fields. */
static bool cpu_has(unsigned int dfr0_shift)
{
	return cpuid_feature_extract_unsigned_field(read_sysreg(id_aa64dfr0_el1), dfr0_shift);
}

static bool is_trace_unit(struct etmx_unit *unit)
{
	u32 architecture;

	if (unit->access.io_mem ? etmx_read(unit, TRCDEVTYPE) != DEVTYPE_PE_TRACE :
				  !cpu_has(ID_AA64DFR0_EL1_TraceVer_SHIFT))
		return false;

	unit->family.devarch = etmx_read(unit, TRCDEVARCH);
	architecture = unit->family.devarch & DEVARCH_ANY_REVISION;
	return architecture == DEVARCH_ETMV4 ||
	       (architecture == DEVARCH_ETE && !unit->access.io_mem);
}

int etmx_read_firmware(struct etmx_unit *unit)
{
	if (!unit->access.io_mem) {
		unit->access.read = etm4_sysreg_read;
		unit->access.write = etm4_sysreg_write;
	}
	unit->family.skip_power_up = device_property_read_bool(unit->dev, "qcom,skip-power-up");
	return 0;
}

int etmx_identify(struct etmx_unit *unit, void *unused)
{
	struct etmx_caps *caps = &unit->caps;
	unsigned int n;

	if (!is_trace_unit(unit))
		return -ENODEV;

	unit->os_lock_model = etmx_read(unit, ETMX_OSLSR) & OSLSR_OSLM;
	unit->family.has_trfcr = cpu_has(ID_AA64DFR0_EL1_TraceFilt_SHIFT);
	/* The option is how a kernel's builder says that firmware lets it write that register. */
	unit->family.throttles_commit = IS_ENABLED(CONFIG_ETM4X_IMPDEF_FEATURE) && is_hip08(unit);
	etmx_hw_unlock(unit);
	etmx_hw_clear_stale_claim(unit);

	/* TRCIDR6 and 7 are reserved. */
	for (n = 0; n < ETMX_NR_IDRS; n++)
		if (n != 6 && n != 7)
			caps->idr[n] = etmx_read(unit, TRCIDR(n));
	correct_minimum_threshold(&caps->idr[3]);
	/* Like the power request, it would stop such a CPU's watchdog. */
	if (unit->family.skip_power_up)
		caps->idr[5] &= ~IDR5_LPOVERRIDE;
	etm4_caps_init(caps, is_kernel_in_hyp_mode() ? 2 : 1);
	caps->va_bits = max_t(u8, caps->va_bits, vabits_actual);

	for (n = 0; n < etmx_count(caps, ETMX_SINGLE_SHOT); n++) {
		unit->family.single_shot_abilities[n] =
			etmx_read(unit, etmx_reg_offset(TRCSSCSR + n)) & SSCSR_ABILITIES;
		if (!(unit->family.single_shot_abilities[n] & SSCSR_PC))
			caps->has.of[ETMX_SINGLE_SHOT_PE] &= ~BIT(n);
	}
	etmx_hw_lock(unit);
	return 0;
}

const char *etmx_name_prefix(const struct etmx_unit *unit)
{
	return etm4_is_ete(&unit->caps) ? "ete" : "etm";
}

void etmx_announce(const struct etmx_unit *unit)
{
	if (etm4_is_ete(&unit->caps))
		dev_info(&unit->csdev->dev, "CPU%d: ETE v1.%lu\n", unit->cpu,
			 FIELD_GET(DEVARCH_REVISION, unit->family.devarch));
	else
		dev_info(&unit->csdev->dev, "CPU%d: ETM v4.%lu\n", unit->cpu,
			 FIELD_GET(IDR1_MINOR, unit->caps.idr[1]));
}
