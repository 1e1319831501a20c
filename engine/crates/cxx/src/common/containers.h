// Containers and algorithms. A name that ends in an underscore is the library's own.

const std::optional<auto> nullopt;
auto ignore;
using iterator = auto;
using const_iterator = auto;


auto move(auto Value) { return Value; }
auto make_pair(auto A, auto B) { return make_tuple(A, B); }
auto make_optional(auto Value) { return std::optional<auto>(Value); }
void swap(auto &A, auto &B) { auto Old = A; A = B; B = Old; }
auto min(auto A, auto B) { return B < A ? B : A; }
auto max(auto A, auto B) { return A < B ? B : A; }
auto next(auto It, int64_t Distance = 1) { return It + Distance; }
auto prev(auto It, int64_t Distance = 1) { return It - Distance; }
int64_t distance(auto First, auto Last) { return Last - First; }

bool optional::has_value() { return bool(*this); }
auto &optional::value() { return **this; }
auto optional::value_or(auto Other) { return *this ? **this : Other; }
void optional::reset() { *this = nullopt; }

class SmallVector {
  bool empty() { return size() == 0; }
  auto &front() { return (*this)[0]; }
  auto &back() { assert(!empty() && "the list is empty"); return (*this)[size() - 1]; }
  auto end() { return begin() + size(); }
  void clear() { truncate(0); }
  void reserve(size_t) {}
  void pop_back() { back(); truncate(size() - 1); }
  auto pop_back_val() { auto Last = back(); pop_back(); return Last; }
  void append(auto First, auto Last) { for (auto Item : SmallVector<auto>(First, Last)) push_back(Item); }
  void append(ArrayRef<auto> Items) { for (auto Item : Items) push_back(Item); }
  void assign(auto First, auto Last) { *this = SmallVector<auto>(First, Last); }
  auto slice(size_t Start, size_t Count) { return make_range(begin() + Start, begin() + Start + Count); }
  auto slice(size_t Start) { return make_range(begin() + Start, end()); }
  auto drop_front(size_t Count = 1) { return slice(Count); }
  auto drop_back(size_t Count = 1) { return slice(0, size() - Count); }
  auto take_front(size_t Count = 1) { return slice(0, min(Count, size())); }
};
class initializer_list : SmallVector {};

class SmallSet : SmallVector {
  auto find(auto Item) { return llvm::find_(*this, Item); }
  bool contains(auto Item) { return find(Item) != end(); }
  size_t count(auto Item) { return contains(Item); }
  auto insert(auto Item) {
    bool IsNew = !contains(Item);
    if (IsNew) push_back(Item);
    return make_pair(find(Item), IsNew);
  }
};

class SetVector : SmallSet {
  bool insert(auto Item) { return SmallSet::insert(Item).second; }
};

struct SmallBitVector {
  SmallVector<bool> Bits;
  explicit SmallBitVector(unsigned Count, bool Value = false) : Bits(Count, Value) {}
  size_t size() { return Bits.size(); }
  bool test(unsigned Index) { return Bits[Index]; }
  auto &operator[](unsigned Index) { return Bits[Index]; }
  void set(unsigned Index) { Bits[Index] = true; }
  bool all() { return !is_contained(Bits, false); }
  bool any() { return is_contained(Bits, true); }
};

// The end of whichever list it is compared with.
struct End_ {};
int64_t distance(auto First, End_) { return remaining_(First); }
bool operator==(auto It, End_) { return remaining_(It) == 0; }
bool operator!=(auto It, End_) { return remaining_(It) != 0; }

class DenseMap : SmallVector {
  auto find(auto Key) {
    for (auto It = begin(); It != end(); ++It) if (It->first == Key) return It;
    return end();
  }
  bool contains(auto Key) { return find(Key) != end(); }
  size_t count(auto Key) { return contains(Key); }
  auto try_emplace(auto Key, auto Value = {}) {
    bool IsNew = !contains(Key);
    if (IsNew) emplace_back(Key, Value);
    return make_pair(find(Key), IsNew);
  }
  auto insert(std::pair<auto, auto> Entry) { return try_emplace(Entry.first, Entry.second); }
  auto &operator[](auto Key) { return try_emplace(Key).first->second; }
  auto lookup(auto Key) { auto Copy = *this; return Copy[Key]; }
};

auto make_range(auto First, auto Last) { return SmallVector<auto>(First, Last); }
auto to_vector(SmallVector<auto> Items) { return Items; }
auto make_early_inc_range(SmallVector<auto> Items) { return Items; }
auto make_pointer_range(auto &Items) {
  SmallVector<auto> Pointers;
  for (auto &Item : Items) Pointers.push_back(&Item);
  return Pointers;
}
auto drop_begin(ArrayRef<auto> Items, size_t Count = 1) { return Items.drop_front(Count); }
auto drop_end(ArrayRef<auto> Items, size_t Count = 1) { return Items.drop_back(Count); }
void append_range(auto &To, ArrayRef<auto> Items) { To.append(Items); }
size_t size(const auto &Items) { return Items.size(); }
bool hasSingleElement(const auto &Items) { return Items.size() == 1; }
auto reverse(ArrayRef<auto> Items) {
  SmallVector<auto> Reversed;
  while (!Items.empty()) Reversed.push_back(Items.pop_back_val());
  return Reversed;
}
auto seq(auto First, auto End) {
  SmallVector<auto> Numbers;
  for (; First < End; ++First) Numbers.push_back(First);
  return Numbers;
}
auto seq(auto End) { return seq(End - End, End); }
auto iota_range(auto First, auto Last, bool HasLast) { return seq(First, Last + HasLast); }
struct Enumerated_ {
  size_t Index;
  auto Value;
  size_t index() { return Index; }
  auto value() { return Value; }
};
auto enumerate(ArrayRef<auto> Items) {
  SmallVector<Enumerated_> Pairs;
  for (auto Item : Items) Pairs.push_back({Pairs.size(), Item});
  return Pairs;
}
auto zip(ArrayRef<auto> A, ArrayRef<auto> B) {
  SmallVector<auto> Pairs;
  for (size_t I = 0; I < min(A.size(), B.size()); ++I) Pairs.push_back(make_pair(A[I], B[I]));
  return Pairs;
}

auto find_if(auto First, auto Last, auto Test) {
  while (First != Last && !Test(*First)) ++First;
  return First;
}
auto find_if(auto &Items, auto Test) { return find_if(Items.begin(), Items.end(), Test); }
auto find_(auto &Items, auto Wanted) { return find_if(Items, [&](auto Item) { return Item == Wanted; }); }
auto find(auto &Items, auto Wanted) { return find_(Items, Wanted); }
bool is_contained(ArrayRef<auto> Items, auto Wanted) { return find_(Items, Wanted) != Items.end(); }
bool any_of(auto &Items, auto Test) { return find_if(Items, Test) != Items.end(); }
bool none_of(auto &Items, auto Test) { return !any_of(Items, Test); }
bool all_of(auto &Items, auto Test) { return none_of(Items, [&](auto &Item) { return !Test(Item); }); }
bool any_of(auto First, auto Last, auto Test) { return any_of(make_range(First, Last), Test); }
bool none_of(auto First, auto Last, auto Test) { return none_of(make_range(First, Last), Test); }
bool all_of(auto First, auto Last, auto Test) { return all_of(make_range(First, Last), Test); }
bool all_equal(ArrayRef<auto> Items) { return all_of(Items, [&](auto Item) { return Item == Items[0]; }); }
void sort(auto &Items, auto IsBefore) {
  for (size_t Next = 1; Next < Items.size(); ++Next)
    for (size_t At = Next; At > 0 && IsBefore(Items[At], Items[At - 1]); --At) swap(Items[At], Items[At - 1]);
}
void sort(auto &Items) { sort(Items, [](auto A, auto B) { return A < B; }); }
void iota(auto First, auto Last, auto Value) { for (; First != Last; ++First) *First = Value++; }
void for_each(auto &Items, auto Action) { for (auto &Item : Items) Action(Item); }
int64_t count_if(auto &Items, auto Test) {
  int64_t Count = 0;
  for (auto &Item : Items) Count += bool(Test(Item));
  return Count;
}
int64_t count(auto &Items, auto Wanted) { return count_if(Items, [&](auto Item) { return Item == Wanted; }); }
