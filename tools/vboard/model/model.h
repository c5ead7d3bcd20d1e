/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The hardware model, as the emulator sees it. The model includes nothing from
 * the emulator, the driver or etmctl: a wrong bit must not agree with itself.
 */
#ifndef MODEL_H
#define MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BOARD_BASE     0x0b000000
#define BOARD_SIZE     0x00100000
#define BOARD_MAX_CPUS 8

/* A trace unit of any family, and one that is an ETMv4 or an ETE. */
struct unit;
struct etm;

/* ETMv4's own numbers. */
enum exception_type {
	EXCEPTION_CALL = 2,
	EXCEPTION_TRAP = 3,
	EXCEPTION_SYSTEM_ERROR = 4,
	EXCEPTION_INST_DEBUG = 6,
	EXCEPTION_DATA_DEBUG = 7,
	EXCEPTION_ALIGNMENT = 10,
	EXCEPTION_INST_FAULT = 11,
	EXCEPTION_DATA_FAULT = 12,
	EXCEPTION_IRQ = 14,
	EXCEPTION_FIQ = 15,
};

enum isa { SET_A64, SET_A32, SET_T32 };

/* The condition that always holds. */
#define ALWAYS 0xe

/* It fits in one store. */
struct cpu_instruction {
	/* A wide T32 instruction has its first halfword on top. */
	uint32_t opcode;
	/* From the start of the emulator's block. */
	uint16_t offset;
	uint8_t set;
	/* Of an A32 instruction, or that an IT block gives to a T32 one. */
	uint8_t condition;
};

struct cpu_context {
	uint32_t id;
	/* CONTEXTIDR_EL2. */
	uint32_t vmid;
	uint8_t el;
	/* A kernel at EL2, or one of its programs. */
	bool in_host;
	enum isa set;
};

/* What is needed too often for a call. */
struct unit_flags {
	/* While this is clear, the CPU need not report what it runs. */
	bool watching;
	/* The CPU sets this at each context synchronisation event. */
	bool synchronised;
};

/* The trace registers that belong to the CPU, not to its trace unit. */
enum cpu_register {
	TRFCR_EL1,
	TRFCR_EL2,
	TRBLIMITR,
	TRBPTR,
	TRBBASER,
	TRBSR,
	TRBMAR,
	TRBTRG,
	TRBIDR,
	CPU_REGISTER_COUNT,
};

/* Returns false if there is no board of that name. */
bool board_create(const char *name, unsigned int cpus);
/* System sleep: every link and sink loses its state. */
void board_sleep(void);
/* A warm reset: so does every unit. A sink's RAM keeps its contents. */
void board_reset(void);
struct unit *board_unit(unsigned int cpu);
/* NULL if that CPU's unit is of another family. */
struct etm *board_etm(unsigned int cpu);
uint64_t board_read(uint32_t offset, unsigned int size);
void board_write(uint32_t offset, uint64_t value, unsigned int size);

/* A CPU reports to its unit from its own thread. */
bool is_waypoint(struct cpu_instruction instruction);
/* An ISB, or a return from an exception. */
bool synchronises(struct cpu_instruction instruction);
struct unit_flags *unit_flags(struct unit *unit);
void unit_cpu_reached(struct unit *unit, uint64_t pc, struct cpu_context context);
void unit_cpu_waypoint(struct unit *unit, uint64_t pc, struct cpu_instruction instruction);
/* If so, the CPU calls the next function instead of the last, before each instruction. */
bool unit_needs_each_instruction(const struct unit *unit);
void unit_cpu_instruction(struct unit *unit, uint64_t pc, struct cpu_instruction instruction,
			  bool has_passed);
void unit_cpu_exception(struct unit *unit, enum exception_type type, uint64_t return_address,
			struct cpu_context context);
/* The CPU is about to run firmware, which is not traced. */
void unit_cpu_vanished(struct unit *unit);
bool unit_cpu_may_suspend(struct unit *unit);
void unit_cpu_power_down(struct unit *unit);

/* A CPU that reaches its trace unit by system registers has TRFCR too. */
bool etm_has_system_registers(const struct etm *etm);
bool etm_has_trace_buffer(const struct etm *etm);
/* Comes before each access, which is undefined if this returns false. */
bool etm_system_decodes(struct etm *etm, uint32_t offset, bool write);
uint64_t etm_system_read(struct etm *etm, uint32_t offset);
void etm_system_write(struct etm *etm, uint32_t offset, uint64_t value);
uint64_t etm_cpu_read(struct etm *etm, enum cpu_register reg);
void etm_cpu_write(struct etm *etm, enum cpu_register reg, uint64_t value);
void etm_cpu_os_lock(struct etm *etm, bool locked);
/* TSB CSYNC. */
void etm_cpu_trace_barrier(struct etm *etm);
/* The level of the trace buffer's interrupt. */
bool etm_cpu_is_interrupted(const struct etm *etm);

/* The emulator provides these. */
uint64_t host_timestamp(void);
bool host_dma_write(uint64_t address, const void *data, size_t size);
/* Makes a kernel's virtual @address physical. Called only from the thread of @cpu. */
bool host_translate(unsigned int cpu, uint64_t *address);

#endif
