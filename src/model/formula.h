/* A model whose potential is an expression in the user's own coordinates and t. */
#pragma once

#include "model/model.h"

extern const ModelType FORMULA_MODEL;
