/* small.h: a description predefines __MDCC_SMALL_RUNTIME__ for a machine that works a byte at a
 * time and has little memory. */
#ifndef RUNTIME_SMALL_H
#define RUNTIME_SMALL_H

#ifdef __MDCC_SMALL_RUNTIME__
#define IS_SMALL 1
/* The widest integer that costs no more than a narrower one. */
typedef unsigned char Natural;
#else
#define IS_SMALL 0
typedef unsigned Natural;
#endif

/* Keeps a constant out of the memory of data, where that takes a qualifier. */
#ifdef __MDCC_CODE_SPACE__
#define IN_CODE __MDCC_CODE_SPACE__
#else
#define IN_CODE
#endif

#endif
