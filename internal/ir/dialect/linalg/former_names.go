package linalg

// Former spellings.
const (
	WinogradFilterOp = WinogradFilterName
	WinogradInputOp  = WinogradInputName
	WinogradOutputOp = WinogradOutputName
	GenericOp        = GenericName
	YieldOp          = YieldName
	IndexOp          = IndexName
	MapOp            = MapName
	ReduceOp         = ReduceName
	TransposeOp      = TransposeName
	BroadcastOp      = BroadcastName
	ElementwiseOp    = ElementwiseName
	ContractOp       = ContractName
	FillOp           = FillName
	CopyOp           = CopyName
	MatmulOp         = MatmulName
	BatchMatmulOp    = BatchMatmulName
	SoftmaxOp        = SoftmaxName
	PackOp           = PackName
	UnpackOp         = UnpackName
)
