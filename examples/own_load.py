#!/usr/bin/env python3
"""Prints this process's load for each line of standard input, through ctypes and no glue."""

import ctypes
import sys
from ctypes import byref, c_char_p, c_double, c_int32, c_uint32, c_void_p, sizeof


# Each struct starts with its size, so a binding declares only the fields that it needs.
class Config(ctypes.Structure):
    _fields_ = [("size", c_uint32), ("target", c_int32), ("flags", c_uint32), ("pid", c_int32)]


class Reading(ctypes.Structure):
    _fields_ = [("size", c_uint32), ("status", c_int32), ("load", c_double), ("cores", c_double),
                ("capacity", c_double), ("cpu_seconds", c_double)]


library = ctypes.CDLL("libcpuload.so.0")
library.cpuload_status_name.restype = c_char_p

sampler = c_void_p()
if status := library.cpuload_sampler_new(byref(Config(sizeof(Config))), byref(sampler)):
    sys.exit(library.cpuload_status_name(status).decode())

reading = Reading(sizeof(Reading))
for _ in sys.stdin:
    name = library.cpuload_status_name(library.cpuload_sample(sampler, byref(reading))).decode()
    print(f"status={name} load={reading.load:.3f} cores={reading.cores:.3f} "
          f"capacity={reading.capacity:g} cpu_seconds={reading.cpu_seconds:.3f}", flush=True)
library.cpuload_sampler_free(sampler)
