// The intrinsics for ciphers and hashes.

class crypto<string name> : Intrinsic<"aarch64.crypto." # !tolower(name)>;

// A round of AES, and its mixing of columns.
foreach pair = [["AESE", "AESMC"], ["AESD", "AESIMC"]] in {
  defvar round = (crypto<pair[0]> v16i8:$state, v16i8:$key);
  def aes#pair[0] : Pat<round, (inst<pair[0], "rr"> $state, $key)>;
  def : Pat<(crypto<pair[1]> v16i8:$state), (inst<pair[1], "rr"> $state)>;
  def : Pat<(crypto<pair[1]> round), (inst<pair[1], "rrTied"> (inst<pair[0], "rr"> $state, $key))>,
        Requires<[Predicate<"fuse-aes">]>;
}

// The steps of SHA-1.
let Name = "sha1" in {
  def : Pat<(crypto<"SHA1H"> v1i32:$e), (SHA1Hrr $e)>;
  foreach name = ["SHA1C", "SHA1M", "SHA1P"] in
  def : Pat<(crypto<name> V128:$abcd, FPR32:$e, V128:$words), (inst<name, "rrr"> $abcd, $e, $words)>;
}

// The steps of SHA-1's and SHA-256's schedules, and SHA-256's rounds.
let Name = "sha2" in {
  foreach name = ["SHA1SU0", "SHA256H", "SHA256H2", "SHA256SU1"] in
  def : Pat<(crypto<name> V128:$a, V128:$b, V128:$c), (inst<name, "rrr"> $a, $b, $c)>;
  foreach name = ["SHA1SU1", "SHA256SU0"] in
  def : Pat<(crypto<name> V128:$a, V128:$b), (inst<name, "rr"> $a, $b)>;
}

// The steps of SHA-512, SHA-3, SM3 and SM4.
let Name = "other_hashes" in {
  foreach name = ["SHA512H", "SHA512H2", "SHA512SU1", "SM3PARTW1", "SM3PARTW2", "SM3SS1"] in
  def : Pat<(crypto<name> V128:$a, V128:$b, V128:$c), (inst<name> $a, $b, $c)>;
  foreach name = ["SHA512SU0", "RAX1", "SM4E"] in
  def : Pat<(crypto<name> V128:$a, V128:$b), (inst<name> $a, $b)>;
  foreach name = ["EOR3", "BCAX"] in foreach sign = ["s", "u"] in
  def : Pat<(crypto<name # sign> V128:$a, V128:$b, V128:$c), (inst<name> $a, $b, $c)>;
  foreach name = ["SM3TT1A", "SM3TT1B", "SM3TT2A", "SM3TT2B"] in
  def : Pat<(crypto<name> V128:$a, V128:$b, V128:$c, below<4>:$i), (inst<name> $a, $b, $c, $i)>;
  def : Pat<(crypto<"SM4EKEY"> V128:$a, V128:$b), (SM4ENCKEY $a, $b)>;
  def : Pat<(crypto<"XAR"> V128:$a, V128:$b, below<64>:$n), (XAR $a, $b, $n)>;
}
