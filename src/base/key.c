#include "base/key.h"

#include "base/text.h"

#include <assert.h>

const Value *setting(const Settings *settings, const char *name) {
  const Value *value = settings->values;
  while (!text_equal(value->key->name, name)) {
    value++;
    assert(value < settings->values + settings->count);
  }
  return value;
}
