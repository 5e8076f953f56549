/* Tickwood's optional API. A program needs none of this to be profiled.
 * Define TICKWOOD_DISABLE to compile every use away; the library is then not needed either.
 * Any thread may call these functions, but not from a signal handler. None is collective. */

#ifndef TICKWOOD_H
#define TICKWOOD_H

/* NOLINTBEGIN(readability-identifier-naming, modernize-*): a C interface */

/* One function or region in this process so far, with its callees, summed over threads. */
typedef struct tickwood_event {
  unsigned long long calls;
  double seconds;
  double self_seconds;
  double flops;
  unsigned long long messages;
  unsigned long long bytes;
  unsigned long long reductions;
} tickwood_event;

#ifdef TICKWOOD_DISABLE

#define tickwood_region_begin(name) ((void)sizeof(name))
#define tickwood_region_end(name) ((void)sizeof(name))
#define tickwood_stage_push(name) ((void)sizeof(name))
#define tickwood_stage_pop() ((void)0)
#define tickwood_pause() ((void)0)
#define tickwood_resume() ((void)0)
#define tickwood_event_set_active(name, active) ((void)sizeof(name), (void)sizeof(active))
#define tickwood_class_set_active(name, active) ((void)sizeof(name), (void)sizeof(active))
#define tickwood_log_flops(flops) ((void)sizeof(flops))
#define tickwood_write_report(path) ((void)sizeof(path))

static inline tickwood_event tickwood_event_query(const char *name) {
  const tickwood_event nothing = {0, 0, 0, 0, 0, 0, 0};
  (void)name;
  return nothing;
}

#else

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Regions, stages and pauses belong to the calling thread, and to the work that it hands to others.
 * Each may begin in one function and end in another. Names are copied. */
void tickwood_region_begin(const char *name);
void tickwood_region_end(const char *name);

void tickwood_stage_push(const char *name);
void tickwood_stage_pop(void);

/* Nothing is recorded from a pause until its resume. Pauses nest. */
void tickwood_pause(void);
void tickwood_resume(void);

/* While a function, region or class is inactive, its calls are not counted and its time goes to its
 * callers. This holds for all threads. */
void tickwood_event_set_active(const char *name, int active);
void tickwood_class_set_active(const char *name, int active);

/* Adds to the innermost function or region. */
void tickwood_log_flops(double flops);

/* All zeros if nothing of that name has been called. Overloads are summed. */
tickwood_event tickwood_event_query(const char *name);

/* Writes this process's profile so far to `path`; with NULL, prints its summary instead. */
void tickwood_write_report(const char *path);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif

/* NOLINTEND(readability-identifier-naming, modernize-*) */

#ifdef __cplusplus

#define TICKWOOD_UNPROFILED __attribute__((no_profile_instrument_function))

namespace tickwood {

/* A region that lasts to the end of the scope, as must its name. */
class ScopedRegion {
public:
  TICKWOOD_UNPROFILED explicit ScopedRegion(const char *name) : regionName(name) {
    tickwood_region_begin(name);
  }
  TICKWOOD_UNPROFILED ~ScopedRegion() { tickwood_region_end(regionName); }
  ScopedRegion(const ScopedRegion &) = delete;
  ScopedRegion &operator=(const ScopedRegion &) = delete;

private:
  const char *regionName;
};

/* A stage that lasts to the end of the scope. */
class ScopedStage {
public:
  TICKWOOD_UNPROFILED explicit ScopedStage(const char *name) { tickwood_stage_push(name); }
  TICKWOOD_UNPROFILED ~ScopedStage() { tickwood_stage_pop(); }
  ScopedStage(const ScopedStage &) = delete;
  ScopedStage &operator=(const ScopedStage &) = delete;
};

} /* namespace tickwood */

#undef TICKWOOD_UNPROFILED

#endif
#endif
