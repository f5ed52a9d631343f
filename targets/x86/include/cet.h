/* cet.h: marks an assembly file as fit for -fcf-protection. */
#ifndef _CET_H_INCLUDED
#define _CET_H_INCLUDED

#ifdef __ASSEMBLER__

#if !defined __CET__ || !(__CET__ & 1)
#define _CET_ENDBR
#elif defined __x86_64__
#define _CET_ENDBR endbr64
#else
#define _CET_ENDBR endbr32
#endif

#ifdef __CET__
	.pushsection .note.gnu.property, "a", @note
	.balign __SIZEOF_POINTER__
	.long 4, 8 + __SIZEOF_POINTER__, 5
	.string "GNU"
	.long 0xc0000002, 4, __CET__
	.balign __SIZEOF_POINTER__
	.popsection
#endif

#endif

#endif
