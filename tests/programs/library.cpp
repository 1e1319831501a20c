// A program that draws on much of C++'s standard library, so that its templates are compiled here.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <complex>
#include <deque>
#include <functional>
#include <future>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <random>
#include <regex>
#include <set>
#include <sstream>
#include <thread>
#include <unordered_map>
#include <variant>
#include <vector>

struct Shape {
  virtual ~Shape() = default;
  virtual double area() const = 0;
};

struct Square : Shape {
  explicit Square(double side) : side(side) {
    if (side < 0)
      throw std::invalid_argument("a side of " + std::to_string(side));
  }
  double area() const override { return side * side; }
  double side;
};

double total_area(const std::vector<double> &sides) {
  std::vector<std::shared_ptr<Shape>> shapes;
  for (double side : sides)
    try {
      shapes.push_back(std::make_shared<Square>(side));
    } catch (const std::invalid_argument &error) {
      std::cerr << error.what() << '\n';
    }
  auto add = [](double sum, const auto &shape) { return sum + shape->area(); };
  return std::accumulate(shapes.begin(), shapes.end(), 0.0, add);
}

std::map<std::string, int> count_words(const std::string &text) {
  static const std::regex word("[[:alpha:]]+");
  std::unordered_map<std::string, int> counts;
  for (std::sregex_iterator it(text.begin(), text.end(), word), end; it != end; ++it)
    ++counts[it->str()];
  return {counts.begin(), counts.end()};
}

using Token = std::variant<long, std::complex<float>, std::string>;

std::string describe(const std::deque<Token> &tokens) {
  std::ostringstream out;
  for (const Token &token : tokens)
    std::visit([&](const auto &value) { out << value << ' '; }, token);
  return out.str();
}

std::optional<float> median_of_noise(unsigned seed, std::size_t count) {
  thread_local std::mt19937_64 engine(seed);
  std::normal_distribution<float> noise;
  std::vector<float> samples(count);
  std::generate(samples.begin(), samples.end(), [&] { return noise(engine); });
  std::stable_sort(samples.begin(), samples.end(), std::greater<>());
  return count ? std::optional(samples[count / 2]) : std::nullopt;
}

long in_parallel(const std::set<int> &inputs, const std::function<long(int)> &work) {
  std::atomic<long> sum = 0, greatest = 0;
  std::vector<std::future<void>> pending;
  for (int input : inputs)
    pending.push_back(std::async(std::launch::async, [&, input] {
      long result = work(input), seen = greatest.load(std::memory_order_relaxed);
      while (seen < result && !greatest.compare_exchange_weak(seen, result))
        std::this_thread::sleep_for(std::chrono::microseconds(1));
      sum += result;
    }));
  for (auto &task : pending)
    task.get();
  return sum ^ greatest;
}
