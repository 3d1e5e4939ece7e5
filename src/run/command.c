#include "run/command.h"

#include "model/command.h"
#include "run/command_process.h"

static const char *part_text(Arena *arena, const Run *run, CommandPart part) {

  const Clock *const clock = &run->clock;
  const double numbers[PART_TEXT] = {[PART_DT] = clock->dt,
                                     [PART_STEPS] = (double)command_steps(clock),
                                     [PART_END_TIME] = clock->end_time,
                                     [PART_TOLERANCE] = clock->tolerance,
                                     [PART_FPS] = clock->fps,
                                     [PART_JITTER] = clock->jitter,
                                     [PART_SEED] = (double)clock->seed,
                                     [PART_SUBSTEPS] = (double)clock->substeps};
  switch (part.kind) {
  case PART_TEXT:
  case PART_END_OF_WORD:
    return part.text;
  case PART_SCHEME:
    return run->scheme->name;
  case PART_POLICY:
    return CLOCK_POLICY_NAMES[clock->policy];
  default:
    return text_format(arena, "%s", text_of_number(numbers[part.kind]).text);
  }
}

static TextList fill_in(Arena *arena, const Run *run) {
  const Command *const command = run->problem->model.private;
  TextList words = {0}, pieces = {0};
  for (size_t i = 0; i < command->parts.count; i++) {
    LIST_PUSH(arena, pieces, part_text(arena, run, command->parts.items[i]));
    if (command->parts.items[i].kind == PART_END_OF_WORD) {
      LIST_PUSH(arena, words, text_join(arena, pieces.items, pieces.count, ""));
      pieces.count = 0;
    }
  }
  return words;
}

const char *command_describe(Arena *arena, const Run *run) {
  const TextList words = fill_in(arena, run);
  for (size_t i = 0; i < words.count; i++) {
    words.items[i] = text_for_shell(arena, words.items[i]);
  }
  return text_join(arena, words.items, words.count, " ");
}

Record command_execute(Arena *arena, const Run *run) {
  const Command *const command = run->problem->model.private;
  Arena scratch = {0};
  TextList words = fill_in(&scratch, run);
  LIST_PUSH(&scratch, words, NULL);
  CommandTable *const table = command_table_create(&scratch, run);
  const Ending ending =
      command_process_run(&scratch, words.items, command->folder, run->timeout, table);
  Record record = command_table_finish(table, arena);
  record.outcome.seconds = ending.seconds;
  if (ending.failure || record.outcome.status == STATUS_FAILED) {
    record.outcome.status = STATUS_FAILED;
    record.message =
        text_format(arena, "%s%s%s", ending.failure ? ending.failure : record.message,
                    ending.last_words[0] ? ". Its standard error ends: " : "", ending.last_words);
  }
  record.outcome.is_reusable = command->lists_inputs && record.outcome.status != STATUS_FAILED;
  arena_free(&scratch);
  return record;
}
