// Jumps, traps and barriers.

// A jump to a block.
def jump : Pat<(br $block), (B $block)>;

// A jump to the address in a register.
def indirect_jump : Pat<(brindirect GPR64:$target), (BR $target)>, Requires<[Predicate<"ptrauth-indirect-gotos", 0>]>;

// A breakpoint. Its number tells a debugger which kind.
let Name = "breakpoint" in {
  def : Pat<(trap), (BRK 1)>;
  def : Pat<(debugtrap), (BRK 0xf000)>;
  def : Pat<(ubsantrap Immediate<"check", "sanitizer_trap">:$kind), (BRK $kind)>;
}

// Within one thread, only the compiler must keep the order.
let AddedComplexity = 10 in
def compiler_fence : Pat<(fence imm:$ordering, 0), (MEMBARRIER)>;

// A barrier for the inner shareable domain. One that only acquires waits only for loads.
let Name = "barrier" in {
  def : Pat<(fence 4, imm), (DMB 9)>;
  def : Pat<(fence imm, imm), (DMB 11)>;
}

// A hint to fetch a line of memory.
foreach m = Modes<8>.all in
let AddedComplexity = m.bonus in
def fetch_ahead#m.suffix
  : Pat<(G_AARCH64_PREFETCH imm:$how, m.address:$at),
        (inst<!if(!eq(m.suffix, "i"), "PRFUM", "PRFM"), m.suffix> $how, $at)>;

// The virtual counter.
def read_counter : Pat<(readcyclecounter), (MRS 0xdf02)>;
