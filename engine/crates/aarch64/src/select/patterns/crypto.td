// The intrinsics for ciphers and hashes.

class crypto<string name> : Intrinsic<"aarch64.crypto." # !tolower(name)>;

// A round of AES, and its mixing of columns.
foreach pair = [["AESE", "AESMC"], ["AESD", "AESIMC"]] in
let Predicates = [HasAES] in {
  defvar round = (crypto<pair[0]> v16i8:$state, v16i8:$key);
  def aes#pair[0] : Pat<round, (inst<pair[0], "rr"> $state, $key)>;
  def : Pat<(crypto<pair[1]> v16i8:$state), (inst<pair[1], "rr"> $state)>;
  let Predicates = [HasAES, Predicate<"fuse-aes">] in
  def : Pat<(crypto<pair[1]> round), (inst<pair[1], "rrTied"> (inst<pair[0], "rr"> $state, $key))>;
}

// The steps of SHA-1.
let Name = "sha1", Predicates = [Predicate<"sha2">] in {
  def : Pat<(crypto<"SHA1H"> v1i32:$e), (SHA1Hrr $e)>;
  foreach name = ["SHA1C", "SHA1M", "SHA1P"] in
  def : Pat<(crypto<name> v4i32:$abcd, v1i32:$e, v4i32:$words), (inst<name, "rrr"> $abcd, $e, $words)>;
}

// The steps of SHA-1's and SHA-256's schedules, and SHA-256's rounds.
let Name = "sha2", Predicates = [Predicate<"sha2">] in {
  foreach name = ["SHA1SU0", "SHA256H", "SHA256H2", "SHA256SU1"] in
  def : Pat<(crypto<name> v4i32:$a, v4i32:$b, v4i32:$c), (inst<name, "rrr"> $a, $b, $c)>;
  foreach name = ["SHA1SU1", "SHA256SU0"] in
  def : Pat<(crypto<name> v4i32:$a, v4i32:$b), (inst<name, "rr"> $a, $b)>;
}

// The steps of SHA-512 and SHA-3.
let Name = "sha3", Predicates = [HasSHA3] in {
  foreach name = ["SHA512H", "SHA512H2", "SHA512SU1"] in
  def : Pat<(v2i64 (crypto<name> v2i64:$a, v2i64:$b, v2i64:$c)), (inst<name> $a, $b, $c)>;
  foreach name = ["SHA512SU0", "RAX1"] in
  def : Pat<(v2i64 (crypto<name> v2i64:$a, v2i64:$b)), (inst<name> $a, $b)>;
  foreach name = ["EOR3", "BCAX"] in foreach sign = ["s", "u"] in foreach t = [v16i8, v8i16, v4i32, v2i64] in
  def : Pat<(crypto<name # sign> t:$a, t:$b, t:$c), (inst<name> $a, $b, $c)>;
  def : Pat<(crypto<"XAR"> v2i64:$a, v2i64:$b, below<64>:$n), (XAR $a, $b, $n)>;
}

// The steps of SM3 and SM4.
let Name = "sm3_and_sm4", Predicates = [Predicate<"sm4">] in {
  foreach name = ["SM3PARTW1", "SM3PARTW2", "SM3SS1"] in
  def : Pat<(crypto<name> v4i32:$a, v4i32:$b, v4i32:$c), (inst<name> $a, $b, $c)>;
  foreach name = ["SM3TT1A", "SM3TT1B", "SM3TT2A", "SM3TT2B"] in
  def : Pat<(crypto<name> v4i32:$a, v4i32:$b, v4i32:$c, below<4>:$i), (inst<name> $a, $b, $c, $i)>;
  def : Pat<(crypto<"SM4E"> v4i32:$a, v4i32:$b), (SM4E $a, $b)>;
  def : Pat<(crypto<"SM4EKEY"> v4i32:$a, v4i32:$b), (SM4ENCKEY $a, $b)>;
}
