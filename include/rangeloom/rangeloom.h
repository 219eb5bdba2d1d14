// The whole public interface of Rangeloom. It needs C++17 and nothing but the standard library.
// docs/library.md is its manual.
#pragma once

#include "rangeloom/Alignment.h"
#include "rangeloom/Cleaning.h"
#include "rangeloom/Dataset.h"
#include "rangeloom/Evaluation.h"
#include "rangeloom/Projector.h"
