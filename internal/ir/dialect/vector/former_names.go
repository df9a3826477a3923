package vector

// Former spellings.
const (
	BitCastOp             = BitCastName
	BroadcastOp           = BroadcastName
	CompressStoreOp       = CompressStoreName
	ConstantMaskOp        = ConstantMaskName
	ContractOp            = ContractName
	CreateMaskOp          = CreateMaskName
	DeinterleaveOp        = DeinterleaveName
	ExpandLoadOp          = ExpandLoadName
	ExtractOp             = ExtractName
	ExtractStridedSliceOp = ExtractStridedSliceName
	FMAOp                 = FMAName
	FromElementsOp        = FromElementsName
	GatherOp              = GatherName
	InsertOp              = InsertName
	InsertStridedSliceOp  = InsertStridedSliceName
	InterleaveOp          = InterleaveName
	LoadOp                = LoadName
	MaskOp                = MaskName
	MaskedLoadOp          = MaskedLoadName
	MaskedStoreOp         = MaskedStoreName
	MultiReductionOp      = MultiReductionName
	OuterProductOp        = OuterProductName
	PrintOp               = PrintName
	ReductionOp           = ReductionName
	ScalableExtractOp     = ScalableExtractName
	ScalableInsertOp      = ScalableInsertName
	ScanOp                = ScanName
	ScatterOp             = ScatterName
	ShapeCastOp           = ShapeCastName
	ShuffleOp             = ShuffleName
	StepOp                = StepName
	StoreOp               = StoreName
	ToElementsOp          = ToElementsName
	TransferReadOp        = TransferReadName
	TransferWriteOp       = TransferWriteName
	TransposeOp           = TransposeName
	TypeCastOp            = TypeCastName
	VScaleOp              = VScaleName
	YieldOp               = YieldName
)
