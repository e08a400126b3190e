#pragma once

#include <nlohmann/json_fwd.hpp>

#include "harness/outcome/attempt.hpp"

// JSON for the worker's messages and the results folder alike.
namespace clcheck {

void to_json(nlohmann::json& json, const Capabilities& device);
void from_json(const nlohmann::json& json, Capabilities& device);
void to_json(nlohmann::json& json, const Result& result);
void from_json(const nlohmann::json& json, Result& result);

}  // namespace clcheck
