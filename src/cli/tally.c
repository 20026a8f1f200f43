#include "tally.h"

static void average_add(struct average *average, double value, int64_t window_ns)
{
	if (value < 0)
		return;
	average->weighted_sum += value * (double)window_ns;
	average->total_ns += window_ns;
	if (value > average->peak)
		average->peak = value;
}

void tally_add(struct tally *tally, const struct cpuload_reading *reading)
{
	if (reading->status != CPULOAD_OK || reading->cores < 0 || reading->window_ns <= 0)
		return;
	tally->windows++;
	tally->full_windows += reading->load >= NEARLY_FULL;
	average_add(&tally->cores, reading->cores, reading->window_ns);
	average_add(&tally->load, reading->load, reading->window_ns);
	average_add(&tally->pressure, reading->pressure_some, reading->window_ns);
	average_add(&tally->steal, reading->steal, reading->window_ns);
	if (reading->periods >= 0 && reading->throttled_periods >= 0) {
		tally->periods += reading->periods;
		tally->throttled_periods += reading->throttled_periods;
	}
	if (reading->throttled_ns > 0)
		tally->throttled_ns += reading->throttled_ns;
}

double average_mean(const struct average *average)
{
	return average->total_ns ? average->weighted_sum / (double)average->total_ns : -1;
}

double average_peak(const struct average *average)
{
	return average->total_ns ? average->peak : -1;
}
