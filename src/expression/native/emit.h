/* Gives a block's values their registers, and writes its instructions. */
#pragma once

#include "expression/native/block.h"

void emit_block(const Block *block, Assembler *assembler);

/* Repeats the block while POINTER_LAST counts up to 0, and at least once. */
void emit_loop(const Block *block, Assembler *assembler);

/* How many inputs a loop can keep in registers from turn to turn. */
size_t emit_most_carried(const Block *block, const Assembler *assembler);
